"""`stress`: sharing out the search for a failing input, and reporting what it finds."""
