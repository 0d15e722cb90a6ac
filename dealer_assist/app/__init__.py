"""Config files, and a table or a floor put together from the rooms below."""
