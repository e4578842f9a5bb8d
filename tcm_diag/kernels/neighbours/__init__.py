"""Distances between patients, and counts of their nearest neighbours."""
