"""Answering questions from one snapshot: lists, explanations, searches and proofs."""
