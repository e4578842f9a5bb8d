"""What `check` looks for in a file that the reader has inspected."""
