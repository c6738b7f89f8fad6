"""What an agent's tool is about to do. Hooks can import this without loading the checks."""

from collections.abc import Sequence
from typing import NamedTuple


class Edit(NamedTuple):
    """Puts `new` in place of `old`; with no `old`, `new` is the file's whole content."""

    path: str
    new: str
    old: str | None = None

    @property
    def erases(self) -> bool:
        """A tool that deletes, empties or moves a file names no text at all."""
        return not self.new and not self.old


class ToolCall(NamedTuple):
    command: str = ""
    reads: Sequence[str] = ()
    edits: Sequence[Edit] = ()
    # False where the command may run in another folder, or on another machine.
    is_local: bool = True
    # The first and last line that a read asks for.
    lines: tuple[int, int] | None = None
