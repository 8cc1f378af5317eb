"""RDF files in and out, and SPARQL over a snapshot."""
