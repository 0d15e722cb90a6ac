"""The table engine: `decide` turns a request into events, and `apply` folds an event into the state.

Pure: no I/O, no clock, no randomness. The state never holds a face-down card, only its commitment.
"""
