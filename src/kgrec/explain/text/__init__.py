"""Why an item suits a text: the journal paper's five elements."""
