"""ML-kNN and REAL."""
