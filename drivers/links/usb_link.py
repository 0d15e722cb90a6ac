"""A USB device's bulk pair, or the interrupt endpoint of its HID Point of Sale or keyboard interface."""

import errno
import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, Literal

import usb.core
import usb.util

from drivers.errors import LinkError

# pyusb reports a missing library, and strings that it may not read, as ValueError.
USB_FAILURES = (usb.core.USBError, ValueError, NotImplementedError)

Transfers = Literal["bulk", "hid", "keyboard"]

_HID_CLASS = 3
_KEYBOARD_PROTOCOL = 1
_SET_FEATURE_REPORT = (0x21, 0x09)
_FEATURE = 0x0300
_GET_REPORT_DESCRIPTOR = (0x81, 0x06, 0x2200)
_MAX_DESCRIPTOR_BYTES = 4096
_USAGE_PAGE_ITEM = 0x04
_BARCODE_SCANNER_PAGE = 0x8C
_WRITE_TIMEOUT_MS = 1000
_CHECK_CABLE = "Check the cable and the power."


class UsbLink:
    """Opens the one device of these vendors that has the product id and serial number, where given."""

    def __init__(
        self,
        vendors: Collection[int],
        product: int | None = None,
        serial_number: str | None = None,
        *,
        transfers: Transfers,
        backend: Any = None,
    ) -> None:
        self._vendors = vendors
        self._product = product
        self._serial_number = serial_number
        self._transfers = transfers
        self._backend = backend
        self._device: Any = None
        self._interface = 0
        self._in: Any = None
        self._out: Any = None
        ids = "/".join(f"{vendor:04X}" for vendor in vendors) + ("" if product is None else f":{product:04X}")
        self._name = f"USB device {ids}" + (f" with serial number {serial_number}" if serial_number else "")

    @property
    def is_open(self) -> bool:
        return self._device is not None

    @property
    def vendor(self) -> int:
        """Of the open device."""
        return int(self._opened().idVendor)

    def open(self) -> None:
        if self._device is not None:
            return
        try:
            self._device = self._find()
            self._claim()
        except LinkError:
            self.close()
            raise
        except USB_FAILURES as error:
            raise self._failed(error) from error

    def read(self, timeout_s: float) -> bytes:
        """One packet. A longer read would wait on, and lose its data at the timeout, after a full one."""
        device = self._opened()
        timeout_ms = max(1, math.ceil(timeout_s * 1000))  # 0 would wait for ever.
        try:
            try:
                return bytes(device.read(self._in.bEndpointAddress, self._in.wMaxPacketSize, timeout_ms))
            except usb.core.USBTimeoutError:
                return b""
            except usb.core.USBError as error:
                self._clear_stall(error, self._in)
                return b""
        except USB_FAILURES as error:
            raise self._failed(error) from error

    def write(self, data: bytes) -> None:
        device = self._opened()
        if self._out is None:
            raise TypeError("A HID link only reads.")
        try:
            try:
                device.write(self._out.bEndpointAddress, data, _WRITE_TIMEOUT_MS)
            except usb.core.USBError as error:
                self._clear_stall(error, self._out)
                device.write(self._out.bEndpointAddress, data, _WRITE_TIMEOUT_MS)
        except USB_FAILURES as error:
            raise self._failed(error) from error

    def set_feature(self, report: bytes) -> None:
        """Send a HID feature report, id first. A device that does not know it stalls, which is no fault."""
        device = self._opened()
        try:
            device.ctrl_transfer(*_SET_FEATURE_REPORT, _FEATURE | report[0], self._interface, report)
        except USB_FAILURES as error:
            if getattr(error, "errno", None) != errno.EPIPE:
                raise self._failed(error) from error

    def close(self) -> None:
        device, self._device = self._device, None
        if device is not None:
            with suppress(*USB_FAILURES):
                usb.util.dispose_resources(device)

    def _opened(self) -> Any:
        if self._device is None:
            raise LinkError("unplugged", f"{self._name} was disconnected.", _CHECK_CABLE)
        return self._device

    def _find(self) -> Any:
        found = [
            device
            for device in usb.core.find(find_all=True, backend=self._backend)
            if device.idVendor in self._vendors
            and self._product in (None, device.idProduct)
            and (self._serial_number is None or self._serial_number == serial_number_of(device))
        ]
        if not found:
            raise LinkError("absent", f"{self._name} is not connected.", _CHECK_CABLE)
        if len(found) > 1:
            remedy = "Give its serial number in the table's config: `dealer-assist devices` lists them."
            raise LinkError("unsuitable", f"{len(found)} devices match {self._name}.", remedy)
        return found[0]

    def _claim(self) -> None:
        device = self._device
        try:
            configuration = device.get_active_configuration()
        except usb.core.USBError as error:
            if error.errno is not None:
                raise
            # Only when unconfigured: on a configured device this is a reset.
            device.set_configuration()
            configuration = device.get_active_configuration()
        for endpoints in self._candidates(configuration):
            self._interface, self._in, self._out = endpoints
            detached = False
            with suppress(NotImplementedError):  # Windows has no kernel driver to detach.
                if detached := device.is_kernel_driver_active(self._interface):
                    device.detach_kernel_driver(self._interface)
            usb.util.claim_interface(device, self._interface)
            if self._transfers != "hid" or _BARCODE_SCANNER_PAGE in _usage_pages(self._report_descriptor()):
                return
            usb.util.release_interface(device, self._interface)
            if detached:
                device.attach_kernel_driver(self._interface)
        if self._transfers == "bulk":
            raise LinkError("unsuitable", f"{self._name} has no bulk endpoints.", "Use the serial model.")
        if self._transfers == "keyboard":
            raise LinkError("unsuitable", f"{self._name} is no keyboard.", "Set it to keyboard mode.")
        problem = f"{self._name} has no HID POS interface: it is in keyboard, serial or its maker's own mode."
        remedy = "Switch it to USB HID POS mode with the set-up barcode in its manual."
        raise LinkError("unsuitable", problem, remedy)

    def _report_descriptor(self) -> bytes:
        """Linux gives it only to whoever has claimed the interface."""
        try:
            return bytes(
                self._device.ctrl_transfer(*_GET_REPORT_DESCRIPTOR, self._interface, _MAX_DESCRIPTOR_BYTES)
            )
        except usb.core.USBError as error:
            if error.errno != errno.EPIPE:
                raise
            return b""

    def _candidates(self, configuration: Any) -> Iterator[tuple[int, Any, Any]]:
        bulk = self._transfers == "bulk"
        kind = usb.util.ENDPOINT_TYPE_BULK if bulk else usb.util.ENDPOINT_TYPE_INTR
        for interface in configuration:
            towards = {
                usb.util.endpoint_direction(endpoint.bEndpointAddress): endpoint
                for endpoint in interface
                if usb.util.endpoint_type(endpoint.bmAttributes) == kind
            }
            inward, outward = towards.get(usb.util.ENDPOINT_IN), towards.get(usb.util.ENDPOINT_OUT)
            hid = interface.bInterfaceClass == _HID_CLASS
            keyboard = interface.bInterfaceProtocol == _KEYBOARD_PROTOCOL
            if inward and (outward if bulk else hid and keyboard == (self._transfers == "keyboard")):
                yield interface.bInterfaceNumber, inward, outward if bulk else None

    def _clear_stall(self, error: Any, endpoint: Any) -> None:
        if error.errno != errno.EPIPE:
            raise error
        self._device.clear_halt(endpoint.bEndpointAddress)

    def _failed(self, error: Exception) -> LinkError:
        self.close()
        return explain(error, self._name)


def _usage_pages(descriptor: bytes) -> Iterator[int]:
    """The two low bits of an item's first byte give the size of its data."""
    at = 0
    while at < len(descriptor):
        end = at + 1 + (0, 1, 2, 4)[descriptor[at] & 3]
        if descriptor[at] & ~3 == _USAGE_PAGE_ITEM:
            yield int.from_bytes(descriptor[at + 1 : end], "little")
        at = end


def serial_number_of(device: Any) -> str | None:
    try:
        return (device.serial_number or "").strip("\0 ") or None
    finally:
        usb.util.dispose_resources(device)


def explain(error: Exception, name: str) -> LinkError:
    code = getattr(error, "errno", None)
    if isinstance(error, usb.core.NoBackendError):
        return LinkError("no_library", "libusb is not installed.", "Install it: apt install libusb-1.0-0")
    if code in (errno.EACCES, errno.EPERM) or "langid" in str(error):
        remedy = "Install the udev rules from config/udev, then plug the device in again."
        return LinkError("permission", f"No permission to open {name}.", remedy)
    if code == errno.EBUSY:
        remedy = "Stop the program that holds it, such as a running table service."
        return LinkError("busy", f"{name} is in use.", remedy)
    if code == errno.ETIMEDOUT:
        return LinkError("stuck", f"{name} takes no data.", "Switch it off and on again.")
    return LinkError("unplugged", f"{name} was disconnected.", _CHECK_CABLE)
