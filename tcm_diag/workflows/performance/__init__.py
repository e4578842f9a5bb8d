"""How well predictions agree with the truth: the tables, text and figures of every validation."""
