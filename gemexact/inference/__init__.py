"""Real counts: read, tested, fitted and plotted."""
