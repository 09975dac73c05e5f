"""Running one program on drawn inputs until it fails, and reducing that input."""
