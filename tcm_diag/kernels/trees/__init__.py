"""Random forests: binning, growing trees, and permutation importance."""
