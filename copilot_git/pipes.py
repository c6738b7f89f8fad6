"""Output that outlives its reader, so that a command still reaches its own exit code."""

import errno
import io
import os
import sys
from typing import Any

# Windows reports a closed pipe as EINVAL. Some hosts read through a socket.
_READER_LEFT = (errno.EPIPE, errno.ECONNRESET, errno.EINVAL)


class _Outlet(io.FileIO):
    """Drops all that follows a failed write. Only stdout raises, and not for a closed pipe."""

    is_lost = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.is_lost else super().write(data)
        except OSError as error:
            self.is_lost = True
            if error.errno not in _READER_LEFT and self.fileno() == 1:
                raise
            return len(data)


def protect_streams() -> None:
    """Call it before anything is printed."""
    # A daemon, or a windowed program on Windows, may start us without them.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
        elif mode == "w" and not stream.isatty():
            protected = io.TextIOWrapper(
                io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False)),
                encoding=stream.encoding,
                errors=stream.errors,
                line_buffering=stream.line_buffering or stream.write_through,
            )
            setattr(sys, name, protected)


def deliver(text: str) -> bool:
    """Prints it, and says whether stdout took it."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError:
        return False
    outlet = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    return not (isinstance(outlet, _Outlet) and outlet.is_lost)
