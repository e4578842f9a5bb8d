"""Solvers for logistic, Cox and other fitted functions, and the tables of a screen."""
