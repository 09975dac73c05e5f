"""Answering questions about one input, one output or one pack."""
