"""Finds the decisions or the risks that a record states, however they are laid out."""

import json
import re
from collections.abc import Iterator

from copilot_git.markdown.fences import marked_lines
from copilot_git.markdown.sections import split_sections
from copilot_git.store.record import Record

_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)])[ \t]+")
_NOTHING = re.compile(r"(?i)\W*(?:none|n/a|nothing)?\W*")
_TABLE_RULE = re.compile(r"[\s|:-]+")
_LONGEST_TITLE = 4


def stated_in(record: Record, noun: str) -> list[str]:
    """Those under a heading such as `Key risks`, after a label such as `Risk:`, or in metadata."""
    found = listed_in_metadata(record, f"{noun}s")
    label = re.compile(rf"(?i)[*_]*(?:\w+ )?{noun}s?[*_]*:[*_]*\s*")
    inside = 0
    for section in split_sections(record.body):
        if inside and section.level > inside:
            found.append(f"{section.title}: {' '.join(_items(section.body))}")
            continue
        words = re.findall(r"[^\W\d]+", section.title.lower())
        named = len(words) <= _LONGEST_TITLE and not {noun, f"{noun}s"}.isdisjoint(words)
        # `# Risk scoring` is the document's title and lists no risks, but `# Risks` does.
        inside = section.level if named and (section.level > 1 or len(words) == 1) else 0
        if inside:
            found += _items(section.body)
        else:
            found += _labelled(section.body, label)
    return [text for text in found if not _NOTHING.fullmatch(text)]


def listed_in_metadata(record: Record, key: str) -> list[str]:
    value = record.metadata.get(key)
    items = value if isinstance(value, list) else [value]
    return [
        item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
        for item in items
        if item
    ]


def _labelled(text: str, label: re.Pattern[str]) -> Iterator[str]:
    """What follows `Risk:` on its line or, if nothing does, the list below it."""
    listing = False
    for item, is_bullet in _blocks(text):
        if found := label.match(item):
            listing = found.end() == len(item)
            yield item[found.end() :]
        elif listing and is_bullet:
            yield item
        else:
            listing = False


def _items(text: str) -> list[str]:
    return [item for item, _ in _blocks(text)]


def _blocks(text: str) -> list[tuple[str, bool]]:
    """Each paragraph, list item or table row on one line, and whether it is a list item."""
    blocks: list[tuple[list[str], bool]] = []
    after_gap = True
    for line, is_prose in marked_lines(text):
        if not is_prose or not line.strip():
            after_gap = True
        elif _TABLE_RULE.fullmatch(line):
            if "|" in line and not after_gap:
                blocks.pop()  # the table's header
            after_gap = True
        elif blocks and (line[0].isspace() or not (after_gap or _starts_block(line))):
            blocks[-1][0].append(line.strip())
            after_gap = False
        else:
            bullet = _BULLET.match(line.lstrip())
            blocks.append(
                ([line.lstrip()[bullet.end() if bullet else 0 :].strip("| ")], bool(bullet))
            )
            after_gap = False
    return [(" ".join(lines), is_bullet) for lines, is_bullet in blocks]


def _starts_block(line: str) -> bool:
    return bool(_BULLET.match(line) or re.match(r"\||[*_]*\w+(?: \w+)?[*_]*:", line))
