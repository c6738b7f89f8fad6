"""Where a script runs."""

from typing import NamedTuple


class Site(NamedTuple):
    """Where a script starts, its repository's root and the user's home, as absolute POSIX paths."""

    folder: str
    root: str
    home: str
