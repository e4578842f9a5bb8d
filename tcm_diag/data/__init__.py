"""Files and scales in, a `Study` out."""
