"""What is learnt from a snapshot and kept beside it: finding it, and training it if need be."""
