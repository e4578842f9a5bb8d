"""What a column's answers mean: its kind, its values and their order, its missing codes and its blanks."""
