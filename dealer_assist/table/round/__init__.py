"""A round, from the first bet to its correction."""
