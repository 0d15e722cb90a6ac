"""Scripted dealers and players at an emulated table."""
