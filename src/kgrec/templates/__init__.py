"""How results read and look: sentences, tables, charts, JSON, CSV and HTML."""
