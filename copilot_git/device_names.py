"""The names that Windows keeps for devices, which no file or folder there can have."""

import os
import re

_DEVICE = r"(?i)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|\Z)"


def is_device_name(name: str) -> bool:
    """In any case and with any extension: `aux`, `NUL.json`, `com1.2-title.md`."""
    return re.match(_DEVICE, name) is not None


def local_name(name: str, *, windows: bool = os.name == "nt") -> str:
    """A name for a file or folder that stays on this machine. Only Windows needs another."""
    return f"_{name}" if windows and is_device_name(name) else name
