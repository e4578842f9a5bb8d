"""`tcm-diag app`: the toolkit in a browser. A face over the workflows, with no statistics of its own."""
