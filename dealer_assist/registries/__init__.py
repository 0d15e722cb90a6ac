"""Who may sign in, and what each chip is worth."""
