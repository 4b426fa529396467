"""Antidifferences, recurrences and known values that remove a sum from a goal."""
