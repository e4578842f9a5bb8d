"""Scale files: a questionnaire, or the saved codebook of a data file."""
