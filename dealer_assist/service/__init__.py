"""The running table: its devices, its journal and its API."""
