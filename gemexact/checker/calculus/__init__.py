"""Derivatives, expansions, limits and integrals of regular terms."""
