"""Measuring the lists and the explanations of a project."""
