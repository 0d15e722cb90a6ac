"""A packet shuffler that speaks our own open protocol: see docs/shuffler-protocol.md."""
