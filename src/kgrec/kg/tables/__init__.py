"""Files and frames as tables of text, and the values that people type in them."""
