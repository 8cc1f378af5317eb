"""The facts: reading files, the graph, running rules, proofs and snapshots."""
