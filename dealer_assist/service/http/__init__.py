"""The table API over HTTP."""
