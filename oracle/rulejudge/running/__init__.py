"""This package builds and runs a submission inside the sandbox."""
