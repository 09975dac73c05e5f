"""Making packs, storing them and checking them again."""
