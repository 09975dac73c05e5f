"""Building and running a submission inside the sandbox."""
