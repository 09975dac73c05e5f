"""What `fuzz.py` damages, and the parsers that it feeds."""
