"""What a problem states about itself, and what is derived from that."""
