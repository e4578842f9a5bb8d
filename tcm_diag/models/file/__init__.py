"""The model file: its schema, its upgrades and the archive."""
