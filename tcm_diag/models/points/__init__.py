"""The points model: a few items a syndrome, whole points for an answer, and a probability for a total."""
