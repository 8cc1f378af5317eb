"""Why an item is recommended, as data. The wording is in `kgrec.templates`."""
