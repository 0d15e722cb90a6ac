"""Exact game mathematics.

`payoffs`, `side_bets`, `results`, `band` and `evidence` are plain Python. The rest needs NumPy and Numba,
the `odds` extra, and a table's own process never imports it.
"""
