"""The registries over HTTP, for a table and for the floor."""
