"""From a table to a complete codebook, with a recorded decision for every choice.

`codebook.py` runs the steps. The rules are in `roles/` (what a column is for) and `items/` (what its answers
mean), and the words that they know are in `../vocabulary/`.
"""
