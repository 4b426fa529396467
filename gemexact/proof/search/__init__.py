"""The search for proofs. It proposes steps, and the checker has the last word."""
