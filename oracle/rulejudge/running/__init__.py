"""Running submissions."""
