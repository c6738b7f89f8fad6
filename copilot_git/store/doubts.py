"""Warns of what a readable file holds but we do not read, or may read otherwise than was meant."""

import re
from collections.abc import Iterator
from functools import lru_cache

from copilot_git.markdown import header
from copilot_git.markdown.conflicts import conflicts
from copilot_git.markdown.page import line_at, unix_lines
from copilot_git.phrasing import counted
from copilot_git.store import fields
from copilot_git.store.damage import CONFLICT, QUOTES_CONFLICT, body_line, misplaced_frontmatter
from copilot_git.store.kinds import NOTE_KINDS, TASK
from copilot_git.store.parser import Reading
from copilot_git.store.record import REMARK, Problem
from copilot_git.terminal import invisible_runs

_Doubt = tuple[int, str]

# What other tools call a key of ours, folded. They are not read: each may also mean something else.
_OTHER_NAMES = {
    "status": "state done completed complete closed finished resolved",
    "depends_on": "depends deps dependency requires needs after waitsfor waitingon blockers blocks",
    "priority": "prio pri urgency importance",
    "agent": "owner assignees assigned assignedto",
    "parent": "parentid parenttask epic subtaskof",
    "tags": "keywords",
    "supersedes": "replaces supersededby replacedby",
}
_BODY_NAMES = ("description", "content", "body", "text", "details")
_LIKENESS = 0.83
_SENTENCE_WORDS = 4


def doubts(reading: Reading) -> Iterator[Problem]:
    """A note may come from another tool, with that tool's keys, so only `lint` speaks of those."""
    record, page = reading.record, reading.page
    unread = [*_unread_keys(reading), *_status_in_text(reading)]
    severity = REMARK if record.kind in NOTE_KINDS else "warning"
    yield from (Problem(record.path, *each, severity) for each in unread)
    remarks = [*_comments(reading), *_odd_values(reading), *_swallowed_text(reading)]
    remarks += invisible_text(page.text)
    if "id" not in reading.entries and (line := misplaced_frontmatter(record.kind, page.rest)):
        remarks.append((body_line(page, line), "these keys are read as text; move them to the top"))
    if QUOTES_CONFLICT not in reading.written and (shown := next(conflicts(page.rest), None)):
        remarks.append((body_line(page, shown.line), f"this code has {CONFLICT}"))
    yield from (Problem(record.path, *each, REMARK) for each in remarks)


def invisible_text(text: str) -> Iterator[_Doubt]:
    text = unix_lines(text)
    runs = invisible_runs(text)
    if first := next(runs, None):
        count = counted(len(first[0]) + sum(len(run[0]) for run in runs), "invisible character")
        message = f"{count}, from U+{ord(first[0][0]):04X} here, which models are shown as escapes"
        yield line_at(text, first.start()), f"{message}; remove any that you did not mean"


def _unread_keys(reading: Reading) -> Iterator[_Doubt]:
    record = reading.record
    for name in record.extra:
        entry, folded = reading.written[name], fields.fold(name)
        if not entry.value:
            continue
        aliased = (each for each in record.kind.fields if folded in map(fields.fold, each.aliases))
        if field := next(aliased, None):
            read = reading.entries[field.key]
            if field.key not in ("title", "created") and entry.value != read.value:
                yield (
                    entry.line,
                    f"'{name}' is not read beside '{read.key.value}'; keep one of them",
                )
        elif folded in _BODY_NAMES and not record.body.strip():
            yield entry.line, f"'{name}' is not read; write its text below the frontmatter"
        elif like := _meant_key(reading, name):
            yield entry.line, f"'{name}' is not read; is it '{like}'?"


def _meant_key(reading: Reading, name: str) -> str | None:
    record = reading.record
    keys = [field.key for field in record.kind.fields]
    # An import keeps the keys of its source on purpose.
    for key in () if record["imported"] else keys:
        if fields.fold(name) in _OTHER_NAMES.get(key, "").split():
            return key
    unset = [
        field.key
        for field in record.kind.fields
        if field.key not in reading.entries or record[field.key] == field.empty()
    ]
    return _closest(name.lower(), tuple(unset))


@lru_cache(maxsize=1024)
def _closest(name: str, keys: tuple[str, ...]) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, keys, n=1, cutoff=_LIKENESS)), None)


def _status_in_text(reading: Reading) -> Iterator[_Doubt]:
    if reading.record.kind is not TASK or "status" in reading.entries:
        return
    text = unix_lines(reading.page.rest)
    if found := re.search(r"(?im)^[-*_# ]*status[*_]*:[*_: ]*\w", text):
        line = body_line(reading.page, line_at(text, found.start()))
        yield line, "a status in the text is not read; put `status:` in the frontmatter"


def _comments(reading: Reading) -> Iterator[_Doubt]:
    """YAML ends an unquoted value at ` #`. A comment that stands well apart is meant as one."""
    page = reading.page
    exact = header.parse(page.header, page.header_line) if "#" in page.header else {}
    for key, entry in reading.entries.items() if exact else ():
        read, node = reading.record.kind.field(key).read, exact[str(entry.key.value)].node
        for each in node.items if node.style == "block" else [node]:
            is_text = read in (fields.text, fields.text_list) and each.value is not None
            cut = r"[ \t]+#[^\s#]| # " if is_text else r"[ \t]+#[^\s#]"
            is_open = is_text or each.value is None or read is fields.id_list
            if is_open and not each.style and re.compile(cut).match(page.header, each.end):
                line = page.header_line + line_at(page.header, each.end) - 1
                yield (
                    line,
                    f"in '{key}', the text from # on is a comment; quote the value to keep it",
                )


def _odd_values(reading: Reading) -> Iterator[_Doubt]:
    for key, entry in reading.entries.items():
        if entry.source.isascii() and "\n" not in entry.source:
            continue
        read = reading.record.kind.field(key).read
        if read not in (fields.word, fields.text_list, fields.id_list):
            continue
        for node in entry.node.items or [entry.node]:
            if not node.style and str(node.value).startswith(("“", "‘", "„")):
                yield entry.line, f"in '{key}', curly quotes are part of the value; remove them"
                break
        # YAML joins lines that are not items, and a line that is indented too far, into one text.
        if isinstance(entry.value, list):
            is_joined = len(re.findall(r"(?m)^\s*- ", entry.source)) > len(entry.value)
        else:
            is_joined = not entry.node.style and "\n" in entry.source.replace(",\n", "")
        if is_joined:
            yield entry.line, f"in '{key}', lines are read as one; start each alike, with `- `"


def _swallowed_text(reading: Reading) -> Iterator[_Doubt]:
    """Prose that a rule, a lost fence or a joined line has put where it is not shown."""
    page, record = reading.page, reading.record
    advice = "this is read as frontmatter, and not shown; move it below the second ---"
    if heading := re.search(r"(?m)^##+ \w" if reading.written else r"\S", page.header):
        yield page.header_line + line_at(page.header, heading.start()) - 1, advice
    # We write `created` last, so what follows it in capitals is the text, under a lost fence.
    last = reading.entries["created"].line if {"id", "created"} <= set(reading.entries) else None
    for name in record.extra:
        entry = reading.written[name]
        stands_apart = not reading.entries or (last is not None and entry.line > last)
        is_sentence = stands_apart and name[:1].isupper() and len(entry.source.split()) > 1
        if is_sentence or len(name.split()) >= _SENTENCE_WORDS:
            yield entry.line, advice
    title = reading.entries.get("title")
    if title and not title.node.style and ": " in title.source:
        for key in re.findall(r"\s(\w+): ", title.source):
            if key in record.fields and key not in reading.entries:
                yield title.line, f"'{key}' is read as part of the title; give it its own line"
