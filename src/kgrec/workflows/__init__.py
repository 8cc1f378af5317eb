"""What `Project` does, step by step: building, updating, answering and evaluating."""
