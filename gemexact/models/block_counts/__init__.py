"""The moments of the number of blocks, and of the frequency spectrum."""
