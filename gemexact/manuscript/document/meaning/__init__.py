"""What each step claims, given the definitions, conditions and words before it."""
