"""Recommends items from an OWL knowledge graph, and says truthfully why."""
