"""The pit console: pages and a JSON API over a journal and the tables that write it."""
