"""A simulated used-car market."""
