"""Fills a budget of tokens from sections in order of value, and counts what is left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from copilot_git.brief.frame import framed, inert, the_rest
from copilot_git.results import DETAIL
from copilot_git.text.tokens import estimate_tokens, shortened

_Entry = TypeVar("_Entry")

# Every section gets its best entry, then its best three, before any gets the rest.
_ROUNDS = (1, 3, None)
_SHORTEST_TEXT, _USUAL_TEXT = 8, 40
# Below this, naming a command for each omission and cut would crowd out the brief.
_ROOM_FOR_COMMANDS = 600
# About what a short entry takes, with its id and marks.
_SHORT_ENTRY = 50


class Line(NamedTuple):
    """Only `text` is ever shortened, so an id or a stale mark is never lost.

    `record` is the id of the memory or pattern whose text it is.
    """

    before: str
    text: str
    after: str = ""
    record: str = ""

    @property
    def overhead(self) -> int:
        return estimate_tokens(f"{self.before} {self.after}")


@dataclass
class Section(Generic[_Entry]):
    """`line` is called only for the entries that may be shown. `command` lists them all.

    A section with no heading is a run of essential lines, which the first round takes whole.
    No more than `most` are shown, whatever the room. `is_roomy` allows texts twice as long.
    Of one that `is_pinned`, the first round takes as many as the budget could hold.
    `whole` is the command that gives the rest of a text that was cut, if it is no record's.
    """

    noun: str
    heading: str
    command: str
    entries: Sequence[_Entry]
    line: Callable[[_Entry], Line]
    most: int | None = None
    is_roomy: bool = False
    is_pinned: bool = False
    whole: str = ""
    shown: list[str] = field(default_factory=list)

    @property
    def omitted(self) -> int:
        return len(self.entries) - len(self.shown)

    def leading(self, budget: int) -> int:
        """How many entries the first round takes."""
        most = max(budget // _SHORT_ENTRY, 1) if self.is_pinned else 1
        return min(len(self.entries), most) if self.heading else len(self.entries)

    def line_at(self, place: int) -> Line:
        return Line(*map(inert, self.line(self.entries[place])))


Sections = list[Section[Any]]


@dataclass(frozen=True)
class Brief:
    """`omitted` counts, by kind, what did not fit. `told` has the ids of records shown whole."""

    text: str
    tokens: int
    budget: int
    omitted: dict[str, int]
    told: list[str] = field(metadata=DETAIL)


def fit(promised: Sections, others: Sections, budget: int, notes: Sequence[str]) -> Brief:
    """The promised sections share the room, so that one long text does not push out the next.

    `notes` are our own words, which follow the recalled text.
    """
    page = _Page(promised, others, budget, notes)
    for most in _ROUNDS:
        for section in page.sections:
            page.fill(section, most)
            # A line of less value must not take the room just because it is shorter.
            if section.entries and not section.shown:
                break
    text = page.text()
    omitted = {section.noun: section.omitted for section in page.sections if section.omitted}
    return Brief(text, estimate_tokens(text), budget, omitted, page.told)


class _Page:
    def __init__(
        self, promised: Sections, others: Sections, budget: int, notes: Sequence[str]
    ) -> None:
        self.sections = promised + others
        self.told: list[str] = []
        self._promised = len(promised)
        self._budget = budget
        self._notes = notes
        self._cut = 0
        self._used = estimate_tokens("\n".join([framed([]), *notes]))

    def fill(self, section: Section[Any], most: int | None) -> None:
        wanted = max(most, section.leading(self._budget)) if most else len(section.entries)
        wanted = min(wanted, section.most or wanted)
        while section.omitted and len(section.shown) < wanted and self._add(section):
            pass

    def text(self) -> str:
        body = [
            line
            for section in self.sections
            if section.shown
            for line in (section.heading, *section.shown)
            if line
        ]
        if body:
            return "\n".join([framed(body), *self._omissions(), *self._notes])
        # Nothing recalled fits, or there is nothing: say as much as there is room for.
        lines = [*self._omissions(), *self._notes]
        while estimate_tokens("\n".join(lines)) > self._budget:
            lines.pop()
        return "\n".join(lines)

    def _add(self, section: Section[Any]) -> bool:
        place = len(section.shown)
        line = section.line_at(place)
        heading = 0 if place else estimate_tokens(section.heading)
        section.shown.append("")
        room = self._room() - heading
        said = shortened(line.text, self._allowed(section, line, room))
        is_cut = said != line.text
        if is_cut:
            # The last line must now tell of the cut, which leaves less room.
            self._cut += 1
            room = self._room() - heading
            said = self._cut_text(section, line, self._allowed(section, line, room))
        text = " ".join(filter(None, (line.before, said, line.after)))
        if estimate_tokens(text) > room:
            section.shown.pop()
            self._cut -= is_cut
            return False
        section.shown[-1] = text
        if line.record and not is_cut:
            self.told.append(line.record)
        self._used += heading + estimate_tokens(text)
        return True

    def _room(self) -> int:
        return self._budget - self._used - estimate_tokens("\n".join(self._omissions()))

    def _allowed(self, section: Section[Any], line: Line, room: int) -> int:
        """The most tokens for the text of the entry that is being added."""
        allowed = max(_USUAL_TEXT, self._budget // 8)
        allowed *= 2 if section.is_roomy or not section.heading else 1
        if len(section.shown) > section.leading(self._budget):
            return allowed
        # A leading entry is worth having even in part.
        return min(allowed, max(self._share(room - line.overhead), _SHORTEST_TEXT))

    def _cut_text(self, section: Section[Any], line: Line, allowed: int) -> str:
        command = f"tc show {line.record}" if line.record else section.whole
        if not command or self._budget < _ROOM_FOR_COMMANDS:
            return shortened(line.text, allowed)
        rest = the_rest(command)
        kept = max(allowed - estimate_tokens(rest), _SHORTEST_TEXT)
        return f"{shortened(line.text, kept)} {rest}"

    def _share(self, room: int) -> int:
        """What one text may take of the room, leaving a fair part for each promised line."""
        sizes = []
        for section in self.sections[: self._promised]:
            for place in range(len(section.shown), section.leading(self._budget)):
                line = section.line_at(place)
                room -= line.overhead + (0 if place else estimate_tokens(section.heading))
                sizes.append(estimate_tokens(line.text[: 4 * self._budget]))
        fair = room // (len(sizes) + 1)
        return room - sum(min(size, fair) for size in sizes)

    def _omissions(self) -> list[str]:
        partial = [section for section in self.sections if section.omitted]
        if self._budget >= _ROOM_FOR_COMMANDS:
            listed = "; ".join(f"{_count(section)} (`{section.command}`)" for section in partial)
            return [f"Left out: {listed}."] if listed else []
        listed = ", ".join(map(_count, partial))
        if estimate_tokens(listed) > self._budget // 9:
            listed = f"{sum(section.omitted for section in partial)} items"
        listed = ", ".join(filter(None, [listed, "text after each …" * bool(self._cut)]))
        return [f"Left out: {listed}; raise --budget."] if listed else []


def _count(section: Section[Any]) -> str:
    noun = section.noun
    if section.omitted == 1:
        noun = noun.replace("memories", "memory").removesuffix("s")
    return f"{section.omitted} {noun}"
