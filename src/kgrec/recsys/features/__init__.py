"""Features: each is a function of the frozen model, a history and one item."""
