"""Many lists at once: cut into parts, made by any number of workers, and written in order."""
