"""A manuscript in LaTeX or Markdown: finding its steps, and judging each without false alarms."""
