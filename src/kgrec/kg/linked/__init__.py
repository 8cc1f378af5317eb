"""Finding the catalogue, the log and the wishes in RDF that others wrote."""
