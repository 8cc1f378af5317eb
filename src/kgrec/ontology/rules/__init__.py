"""Rules as data, and the compilers that make them from OWL axioms, SWRL and SPARQL CONSTRUCT."""
