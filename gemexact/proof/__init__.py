"""Deciding statements."""
