"""Fast implementations of the reference's algorithms, written independently of it."""
