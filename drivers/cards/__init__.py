"""Card sources. Each has a codec without I/O, a driver, and a byte-level emulator."""
