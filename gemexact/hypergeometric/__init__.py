"""The search for antidifferences and recurrences. Nothing found here is trusted."""
