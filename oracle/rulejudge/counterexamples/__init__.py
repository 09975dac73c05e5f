"""Finding and reducing an input on which a submission fails."""
