"""The line itself: `[Stream-A] ▶ 50% | sonnet | ~1.2k tokens`."""

import re
import unicodedata
from typing import Self

from copilot_git.errors import Invalid
from copilot_git.terminal import printable

# Each status with its symbol, and its percentage when none is given.
_STATUSES = {
    "pending": ("⏸", 0),
    "in_progress": ("▶", 50),
    "blocked": ("⚠", 0),
    "paused": ("⏸", 0),
    "completed": ("✓", 100),
    "cancelled": ("✗", 0),
}
_MODEL_COLOURS = {"haiku": 32, "sonnet": 33, "opus": 35}
_SEPARATOR = " | "
_FILES_SHOWN = 3
_SHORTEST_LABEL = 12


class Statusline:
    """Draws one line from what it is told, and reads nothing. Updates can be chained.

    The label is the stream, else the task's id, else its title. With none, there is no progress.
    """

    def __init__(
        self,
        task_id: str | None = None,
        title: str | None = None,
        stream: str | None = None,
        *,
        token_budget: int | None = None,
        width: int = 80,
        colour: bool = False,
    ) -> None:
        self.task_id = task_id
        self.title = title
        self.stream = stream
        self.token_budget = token_budget
        self.width = width
        self.colour = colour
        self.status = "pending"
        self.progress_percent = 0
        self.model: str | None = None
        self.tokens: int | None = None
        self.files: list[str] = []

    def update_state(
        self, status: str | None = None, progress_percent: float | None = None
    ) -> Self:
        """A new status with no percentage gives 0, 50 while in progress, or 100 when completed."""
        if status is not None and status not in _STATUSES:
            raise Invalid(f"'{status}' is not a status; use one of {', '.join(_STATUSES)}")
        if progress_percent is not None and not 0 <= progress_percent <= 100:
            raise Invalid(f"{progress_percent} is not a percentage; give 0 to 100")
        if status not in (None, self.status):
            self.status = str(status)
            self.progress_percent = _STATUSES[self.status][1]
        if progress_percent is not None:
            self.progress_percent = int(progress_percent)
        return self

    def update_model(self, model: str | None) -> Self:
        """An id such as `claude-sonnet-4-5` is shown as its family."""
        family = re.search("|".join(_MODEL_COLOURS), (model or "").lower())
        self.model = family[0] if family else model
        return self

    def update_tokens(self, tokens: int | None) -> Self:
        if tokens is not None and tokens < 0:
            raise Invalid(f"{tokens} is not a number of tokens; give 0 or more")
        self.tokens = tokens
        return self

    def add_file(self, path: str) -> Self:
        """Notes a file as the one that was worked on last."""
        self.files = [path, *(each for each in self.files if each != path)]
        return self

    def render(self) -> str:
        """Fits `width` by dropping the files, then shortening the label, then the last parts."""
        label = _one_line(self.stream or self.task_id or self.title or "")
        progress = f"{_STATUSES[self.status][0]} {self.progress_percent}%"
        model = _one_line(self.model or "")

        def joined(*more: str) -> str:
            parts = (f"[{label}] {progress}" if label else "", model, self._usage(), *more)
            return _SEPARATOR.join(filter(None, parts))

        with_files = (joined(self._file_names(count)) for count in range(_FILES_SHOWN, 0, -1))
        line = next((each for each in with_files if _cells(each) <= self.width), None)
        if line is None:
            excess = _cells(joined()) - self.width
            label = _cut(label, max(_cells(label) - excess, _SHORTEST_LABEL))
            line = joined()
            while _cells(line) > self.width and _SEPARATOR in line:
                line = line.rpartition(_SEPARATOR)[0]
            line = _cut(line, self.width)
        return self._coloured(line, model) if self.colour else line

    def __str__(self) -> str:
        return self.render()

    def _usage(self) -> str:
        if self.tokens is None:
            return ""
        if not self.token_budget:
            return f"~{_short(self.tokens)} tokens"
        over = "!" if self.tokens > self.token_budget else ""
        return f"~{_short(self.tokens)}/{_short(self.token_budget)} tokens{over}"

    def _file_names(self, count: int) -> str:
        names = [_one_line(re.split(r"[/\\]", path)[-1]) for path in self.files[:count]]
        return ", ".join(names) + (f" +{len(self.files) - count}" if self.files[count:] else "")

    @staticmethod
    def _coloured(line: str, model: str) -> str:
        if model not in _MODEL_COLOURS:
            return line
        painted = f"\x1b[{_MODEL_COLOURS[model]}m{model}\x1b[0m"
        return _SEPARATOR.join(
            painted if part == model else part for part in line.split(_SEPARATOR)
        )


def _short(count: int) -> str:
    if count < 1000:
        return str(count)
    size, suffix = (1000, "k") if count < 999_950 else (1_000_000, "m")
    return f"{count / size:.1f}".removesuffix(".0") + suffix


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _cells(text: str) -> int:
    """The columns that a terminal gives it. rich would know too, but is slow to import."""
    return sum(
        0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF")
        for each in text
    )


def _cut(text: str, width: int) -> str:
    if _cells(text) <= width:
        return text
    text = text[: max(width, 0)]
    while text and _cells(text) >= width:
        text = text[:-1]
    return text + "…"
