"""The `dealer-assist` command."""

from dealer_assist.cli.app import main

__all__ = ["main"]
