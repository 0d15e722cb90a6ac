"""Many tables and one console, over NATS JetStream. A table runs an `Uplink`, and the floor a `Collector`."""
