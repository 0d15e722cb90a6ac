"""What every room builds on: the base of all values, errors and money."""
