"""What things mean: the OWL files, units, and axioms compiled to rules."""
