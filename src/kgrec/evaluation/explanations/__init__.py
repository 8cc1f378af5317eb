"""How true, how causal and how varied explanations are."""
