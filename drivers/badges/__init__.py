"""Readers of staff badges and players' cards."""
