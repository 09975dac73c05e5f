"""Measuring how much tolerance an input or a pack needs."""
