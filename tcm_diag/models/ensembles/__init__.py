"""Models that join other models."""
