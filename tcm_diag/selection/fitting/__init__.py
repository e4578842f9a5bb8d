"""Logistic and Cox models of given items: their fits, tests and intervals."""
