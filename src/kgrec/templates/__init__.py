"""How an explanation reads and looks: text, table, radar chart, JSON and CSV."""
