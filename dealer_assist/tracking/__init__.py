"""From noisy scans to stacks, alerts and payout checks. Pure: scans and their times are handed in."""
