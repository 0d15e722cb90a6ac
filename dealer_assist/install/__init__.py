"""The computer that a table or a floor runs on: setting it up, and checking it."""
