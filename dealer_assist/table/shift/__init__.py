"""What goes on around the rounds: the tray, the set-up, requests and alerts."""
