"""Ranking items for a text, by the documents that belong to them."""
