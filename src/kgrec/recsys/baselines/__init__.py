"""The models that the papers compare with. Each scores every item, and has no ranker."""
