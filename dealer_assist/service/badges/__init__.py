"""The reader of badges and players' cards, and the pairing of a touch with what waits for it."""
