"""How good lists and explanations are: splits, metrics, a checker of claims, and studies."""
