"""The HTTP service. It only parses and formats; `kgrec.project` does the work."""
