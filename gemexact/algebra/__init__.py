"""Exact values, the border to SymPy, and the formula parser."""
