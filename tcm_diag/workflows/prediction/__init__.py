"""Saving a model, and using it for the next patient."""
