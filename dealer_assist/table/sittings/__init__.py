"""Rated players at their seats: the `commands`, and how events `apply`."""
