"""What all emulators share: the felt, and the wires beneath pyserial and pyusb."""
