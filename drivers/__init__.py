"""Links, and per device a codec, a driver and an emulator. Imports nothing else of the project."""
