"""What people type and paste into the console, and what they are told when it makes no sense."""
