"""The dealer's screens and the practice window."""
