"""A citation as it is shown. Apart from `staleness`, so that a hook need not load dataclasses."""

from dataclasses import dataclass

from copilot_git.memory.citations import place
from copilot_git.results import CamelCase


@dataclass(frozen=True)
class CitedFile(CamelCase):
    """`path` and `lines` are where the code is now, and `renamed_from` is where it was cited.

    Stale lines that cannot be placed have only `former_lines`. Only `get` gives their `diff`.
    """

    path: str
    state: str
    renamed_from: str | None = None
    lines: str | None = None
    former_lines: str | None = None
    diff: str | None = None

    @property
    def place(self) -> str:
        return place(self.path, self.lines or self.former_lines, is_former=not self.lines)
