"""Barcode scanners with barcoded cards, over USB HID POS or a serial port."""
