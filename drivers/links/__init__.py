"""Byte pipes to devices: serial over pyserial, and USB over pyusb."""

from drivers.links.link import Link
from drivers.links.serial_link import SerialLink
from drivers.links.usb_link import UsbLink

__all__ = ["Link", "SerialLink", "UsbLink"]
