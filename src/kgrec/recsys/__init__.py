"""What to recommend: embeddings, candidates and the ranker."""
