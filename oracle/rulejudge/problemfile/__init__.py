"""A teacher's problem in one file, and the whole record that is derived from its `solve`."""
