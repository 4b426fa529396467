"""Given a sample: its likelihood, and what further draws will bring."""
