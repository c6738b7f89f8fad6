"""Limits on waiting for locks and on refreshing caches, so that a hook returns quickly."""

import math

from copilot_git.errors import Conflict


class Busy(Conflict):
    """A lock or a cache is not ready. A caller with more patience would succeed."""


class Patience:
    """`seconds` is the wait for each lock. `files` is how many may be read to renew caches."""

    def __init__(self, seconds: float = 120, files: float = math.inf) -> None:
        self.seconds = seconds
        self._files = files

    @property
    def is_short(self) -> bool:
        return self._files < math.inf

    def spend(self, files: int) -> None:
        """Counts `files` against the limit. Call it before reading them; raises Busy if over."""
        if files > self._files:
            raise Busy("too many files have changed to read them all now")
        self._files -= files
