"""Analyses of one clinical outcome."""
