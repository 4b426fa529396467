"""LaTeX, text, CSV and JSON, and whole-file writes."""
