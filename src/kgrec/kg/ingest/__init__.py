"""Working out what each column means, and reading it accordingly."""
