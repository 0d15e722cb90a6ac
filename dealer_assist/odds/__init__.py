"""Exact game mathematics.

`coverage`, `payoffs`, `shapes`, `side_bets`, `jackpots`, `wagers`, `results`, `band` and `evidence` are plain
Python. The rest needs NumPy and Numba, the `odds` extra, and a table's own process never imports it.
"""
