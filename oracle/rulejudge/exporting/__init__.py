"""Packages for judge systems, one module a format."""
