"""A table to practise at: one human player, with emulated staff and players around them."""
