"""The tables that follow from the entries, by which rounds are found and reports add up."""
