"""Adds to a memory what it does not say yet. Nothing that it said is changed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from copilot_git.markdown.fences import marked_lines
from copilot_git.store.record import Record
from copilot_git.text.normal_form import wording
from copilot_git.text.sentences import split_sentences

_LINK_TO_RECORD = re.compile(r"\[([^\[\]\n]+)\]\([^():\s]+\.(?i:md|markdown)\)")


def unsaid(record: Record, text: str) -> str:
    """The paragraphs of `text` that have a sentence which the record lacks.

    Whole sentences are compared, since "use Redis" is also part of "do not use Redis".
    """
    said = {each for block in _blocks(record.body) for each in _sentences(block)}
    if not record.body.strip():
        said.add(wording(record.title))
    blocks = list(_blocks(text))
    new = [block for block in blocks if not _sentences(block) <= said]
    return text if new == blocks else "\n\n".join(new)


def appended(body: str, addition: str) -> str:
    if not addition or not body.strip():
        return addition or body
    return body + ("\n" if body.endswith("\n") else "\n\n") + addition


def merged_values(record: Record, other: Mapping[str, Any]) -> dict[str, Any]:
    """The record's fields with the other's names, sources and tags added."""
    names = [other["title"], *other["aliases"]]
    values = {
        # Given, so that the title does not follow the body's first line.
        "title": record.title,
        "aliases": joined(record["aliases"], names, without=record.title),
        "sources": list(dict.fromkeys([*record["sources"], *other["sources"]])),
        "tags": joined(record["tags"], other["tags"]),
    }
    if None not in (record["confidence"], other["confidence"]):
        values["confidence"] = max(record["confidence"], other["confidence"])
    return values


def joined(old: Sequence[str], new: Sequence[str], without: str = "") -> list[str]:
    names = list(old)
    seen = {wording(name) for name in (*old, without)}
    for name in new:
        if wording(name) not in seen:
            seen.add(wording(name))
            names.append(name)
    return names


def _blocks(text: str) -> Iterator[str]:
    """Paragraphs. Fenced code is never cut."""
    lines: list[str] = []
    for line, is_prose in marked_lines(text):
        if line.strip() or not is_prose:
            lines.append(line)
        elif lines:
            yield "\n".join(lines)
            lines = []
    if lines:
        yield "\n".join(lines)


def _sentences(block: str) -> set[str]:
    return set(map(wording, split_sentences(_LINK_TO_RECORD.sub(r"\1", block))))
