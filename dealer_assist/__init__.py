"""Dealer Assist: what to pay at a live table, and the proof of it afterwards."""
