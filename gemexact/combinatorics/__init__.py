"""Compositions, product forms, pseudo-sizes and Stirling numbers."""
