"""Reading the triples of a remote SPARQL endpoint."""
