"""This package judges submissions on a pack."""
