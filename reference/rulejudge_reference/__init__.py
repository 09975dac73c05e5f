"""The algorithms as they are defined, in exact and interval arithmetic."""
