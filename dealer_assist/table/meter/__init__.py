"""The jackpot's meter: a round's `claims` on it, and the `ledger` of whoever keeps it."""
