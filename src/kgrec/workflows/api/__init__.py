"""The methods of `Project`, a file for each group of verbs. They call the sibling packages."""
