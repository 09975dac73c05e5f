"""Judging submissions on a pack."""
