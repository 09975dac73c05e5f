"""The same algorithms as the reference, written apart and tuned."""
