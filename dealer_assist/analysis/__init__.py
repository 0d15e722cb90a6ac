"""Luck or leak: the mathematics, joined to rules in use and to rounds that have ended.

Nothing here sees a round in play, since the system must never advise a player.
"""
