"""What the status of a decision record means for its memories."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any
from urllib.parse import unquote

from copilot_git.importers.identity import derived_id
from copilot_git.importers.rows import Row, Source
from copilot_git.markdown.fences import marked_lines
from copilot_git.store.fields import fold
from copilot_git.store.kinds import MEMORY

_SUPERSEDED = r"super[sc]e+ded|replaced|obsoleted?"
# "Replaced the cron job" does not end the decision that says it.
_ENDED = re.compile(
    rf"(?i)\W*({_SUPERSEDED}|deprecated|retired)(?![ \t]+(?!(by|on|in|as|since|with)\b)[a-z])"
)
_NOT_AGREED = re.compile(r"(?i)\W*(rejected|declined|withdrawn|proposed|draft|on hold)\b")
# These two match where a line or a sentence starts, so "partly superseded by" does not count.
_SUCCESSORS = re.compile(
    rf"(?im)(?:^|[.,;(] ?)[^\w\n]*(?:(?:accepted|deprecated|now)\W+)?(?:{_SUPERSEDED})"
    r"(?: (?:on |in )?[\d-]+)?[\W_]+by\b(.*)"
)
_PREDECESSORS = re.compile(r"(?im)(?:^|[.,;(] ?)[^\w\n]*(?:super[sc]e+des|replaces)\b(.*)")
_PARTLY = re.compile(r"(?i)\b(in part|partly|partial(ly)?|parts? of|section)\b")
_LINK = re.compile(r"\[([^\]]*)\]\(<?([^)>#]*)[^)]*\)")
_DAY = r"\d{4}-\d\d-\d\d"
_NUMBER = re.compile(r"(?i)(?:[a-z]+[-_ ]?)?(\d{1,14})(?!\d)")
# `ADR 12`, `decision-3` or `0012-use-queues`, but not `Python 3`.
_REFERENCE = re.compile(r"(?i)\W*((?:(?:m?adr|decision|record)[-_ #]*|[a-z]+-)?\d[\w-]*)")
_LABELS = "super[sc]e+des|super[sc]e+ded[ _-]by"


@dataclass(eq=False)
class Decision:
    """`name` is its file's, less the suffix. One that `is_read` is a part of this import; the
    others lie beside it, and can be linked to.
    """

    folder: str
    name: str
    rows: list[Row]
    status: str = ""
    is_read: bool = True


def status_of(columns: dict[str, Any], body: str) -> str:
    """The status, from frontmatter, a `Status:` line or a section; then any lines that link."""
    given = {fold(key): _as_line(value) for key, value in columns.items() if value}
    prose = "\n".join(line for line, is_prose in marked_lines(body) if is_prose)
    # A struck-out status is an earlier one.
    prose = re.sub(r"(?s)<!--.{0,2000}?-->|~~[^\n]*?~~", "", prose)
    section = re.search(
        r"(?ims)^(?:#+ *|\*\*)?status[*: ]*\n(?:[-=]+\n)?(.*?)(?=^#|^\S[^\n]*\n[-=]{3}|\Z)", prose
    )
    line = re.search(r"(?im)^[-*>|_# ]*status[*_ ]*[:|][*_ ]*(\S.*)", prose)
    written = [given.get("status"), line and line[1], section and section[1].strip()]
    links = [
        f"{label} {given[key]}"
        for key, label in (("supersedes", "Supersedes"), ("supersededby", "Superseded by"))
        if key in given
    ]
    # Elsewhere in the text, "Superseded by Vite" may be about an option that was considered.
    elsewhere = re.findall(rf"(?im)^[-*>|_ ]*(({_LABELS})\b(.*))", prose)
    links += [whole for whole, _, rest in elsewhere if _references(rest)]
    return "\n".join(each[:2000] for each in (*written, *links) if each)


def date_of(body: str) -> str | None:
    found = re.search(rf"(?im)^[-*>|_# ]*date[*_:|\s]+({_DAY})", body[:2000])
    return found[1] if found else None


def reservation(status: str) -> str | None:
    """Such as `Rejected`, for a decision that the team has not agreed to."""
    found = _NOT_AGREED.match(status)
    is_later_accepted = re.search(r"(?im)^\W*accepted\b", status)
    return found[1].capitalize() if found and not is_later_accepted else None


def add_decisions(source: Source, decisions: Sequence[Decision]) -> None:
    """Adds their rows. A memory is superseded only by another, so one that has ended with no
    successor gets a notice as its successor.
    """
    successors: dict[Decision, list[Decision]] = {each: [] for each in decisions}
    for each in decisions:
        for newer in _named(_SUCCESSORS, each, decisions):
            successors[each].append(newer)
        for older in _named(_PREDECESSORS, each, decisions):
            successors[older].append(each)
    ended = {e for e in decisions if successors[e] or _has_ended(e.status)}
    notices = []
    for each in decisions:
        heir = _heir(each, successors, ended)
        if heir and heir.is_read:
            links = heir.rows[0].values
            links["supersedes"] = [*(links.get("supersedes") or ()), *(r.id for r in each.rows)]
        elif each in ended and each.is_read:
            notices.append(_notice(each))
    source.add(*(row for each in decisions if each.is_read for row in each.rows), *notices)


def _notice(ended: Decision) -> Row:
    first = ended.rows[0]
    key = f"{first.key or first.id} ended"
    values = {
        "id": derived_id(MEMORY, "note", key),
        "title": f"No longer in force: {first.values['title']}",
        "type": "decision",
        "supersedes": [row.id for row in ended.rows],
    }
    text = f"The decision {ended.name} is superseded or deprecated. Do not follow it."
    said = "it has ended with no successor here, so it is superseded by a memory that says so"
    return Row(first.place, MEMORY, values, text, notes=[said], key=key, is_note=True)


def _has_ended(status: str) -> bool:
    """A template's `Superseded by: -` says nothing."""
    blank = rf"(?im)^\W*(?:{_SUPERSEDED})[\W_]+by\W*(none|n/?a|nothing|tbd)?\W*$"
    lines = [line for line in re.sub(blank, "", status).split("\n") if not _is_partial(line)]
    return any(_ENDED.match(line) or _SUCCESSORS.search(line) for line in lines)


def _is_partial(line: str) -> bool:
    return bool(_PARTLY.search(_LINK.sub("", line)))


def _heir(
    decision: Decision, successors: dict[Decision, list[Decision]], ended: set[Decision]
) -> Decision | None:
    """The successor from which a chain leads to a decision that is in force."""
    for first in successors[decision]:
        seen, pending = {decision}, [first]
        while pending:
            if (each := pending.pop()) not in ended:
                return first
            seen.add(each)
            pending += [later for later in successors[each] if later not in seen]
    return None


def _named(phrase: re.Pattern[str], by: Decision, every: Sequence[Decision]) -> Iterator[Decision]:
    # A proposal replaces nothing until it is accepted.
    if phrase is _PREDECESSORS and reservation(by.status):
        return
    for line in dict.fromkeys(by.status.split("\n")):
        found = phrase.search(line)
        for reference in _references(found[1]) if found and not _is_partial(line) else ():
            matches = _matching(reference, by, every)
            if len(matches) == 1:
                yield matches[0]
            elif by.is_read:
                fault = "could mean several decisions" if matches else "is not among the decisions"
                by.rows[0].notes.append(f"its status names {reference}, which {fault}")


def _references(text: str) -> list[str]:
    """The files that the text links to, or else the names and numbers that it starts with."""
    names = [
        (label, unquote(to).rstrip("/").rpartition("/")[2]) for label, to in _LINK.findall(text)
    ]
    files = [
        name for _, name in names if name.endswith((".md", ".markdown")) or _NUMBER.match(name)
    ]
    items = map(_REFERENCE.match, re.split(r",| and ", _LINK.sub(r"\1", text)))
    return files or [each[1] for each in takewhile(bool, items) if each]


def _matching(reference: str, by: Decision, every: Sequence[Decision]) -> list[Decision]:
    name = re.sub(r"\.(md|markdown|html)$", "", reference).replace("#", "").casefold()
    others = [each for each in every if each is not by]
    found = [each for each in others if each.name.casefold() == name]
    if not found and (number := _number(name)) is not None:
        found = [each for each in others if _number(each.name) == number]
    return [each for each in found if each.folder == by.folder] or found


def _number(name: str) -> int | None:
    found = _NUMBER.match(name)
    return int(found[1]) if found else None


def _as_line(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
