"""From the table's state to what a screen shows, in the dealer's words. Pure.

The state holds no face-down card, so nothing here can show one.
"""

from dealer_assist.view.projection import past_round, project

__all__ = ["past_round", "project"]
