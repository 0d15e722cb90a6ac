"""The look that the dealer's screen and the practice window share."""
