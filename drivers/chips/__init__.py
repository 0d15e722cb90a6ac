"""FEIG OBID i-scan readers for ISO 15693 chips: the codec, the driver and an emulator."""
