"""One function a command. Each takes a file or a `Study` and returns a `Result`."""
