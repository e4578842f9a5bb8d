"""Checking and making files."""
