"""Making a new snapshot: a build from scratch, or an update on top of the current one."""
