"""Models whose score is a weighted sum of the answers."""
