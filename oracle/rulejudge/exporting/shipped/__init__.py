"""Programs that run inside judge systems: the standard library and Python 3.7 only."""
