"""A manuscript in LaTeX, Markdown or text: finding its steps, and judging each without false alarms.

The stages, in order: `files`, `macros`, `displays`, `chains`, `steps`, `judging`, `results`.
"""
