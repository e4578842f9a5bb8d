"""The solver of shape-restricted polynomial regression."""
