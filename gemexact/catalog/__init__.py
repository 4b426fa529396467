"""The statements of the papers, and the independent routes that check them."""
