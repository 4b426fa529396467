"""The GEM model: its weights, orders, restaurants and tables."""
