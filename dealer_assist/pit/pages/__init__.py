"""Queries and the pages drawn from them. They run in a worker, so they know nothing of HTTP."""
