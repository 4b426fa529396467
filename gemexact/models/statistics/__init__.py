"""Means and laws of statistics of the block sizes, by recursions that list no composition."""
