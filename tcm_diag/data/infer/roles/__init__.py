"""What a column is for. A rule returns a decision whose code is a role, or None to pass the column on."""
