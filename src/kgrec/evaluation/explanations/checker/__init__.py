"""Rechecks explanations from their JSON and plain tables. It shares no code with their makers."""
