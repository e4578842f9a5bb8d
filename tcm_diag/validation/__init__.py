"""Splits of the patients, and the one loop that fits on one part and predicts the other."""
