"""How an item fits a person: wishes, inferred tastes and triple similarity."""
