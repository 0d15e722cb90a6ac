"""From the table's state to what a screen or a script is shown. Pure.

The state holds no face-down card, so nothing here can show one.
"""
