"""Where a script runs."""

from collections.abc import Callable
from typing import NamedTuple

# The text of a file, by its path from where the script starts. It is "" for a file that is empty or
# missing, and None for one that cannot be read as text.
Read = Callable[[str], str | None]


class Site(NamedTuple):
    """Where a script starts, its repository's root and the user's home, as absolute POSIX paths."""

    folder: str
    root: str
    home: str
