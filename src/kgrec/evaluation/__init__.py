"""How good the lists are: splits, metrics and their report."""
