"""Reads the findings out of reviews, merges those about the same fault, and orders them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from copilot_git.markdown.fences import marked_lines
from copilot_git.protocol.runs import lookup
from copilot_git.store.fields import fold
from copilot_git.store.kinds import TASK, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.runs import REVIEW, replay
from copilot_git.text.stems import stem
from copilot_git.text.word_lists import NEGATIONS, STOP_WORDS

SEVERITIES = ("critical", "high", "medium", "low")
_SYNONYMS = {"blocker": "critical", "blocking": "critical", "major": "high", "important": "high"}
_SYNONYMS |= {"moderate": "medium", "warning": "medium", "minor": "low", "nit": "low"}
_SYNONYMS |= {"suggestion": "low", "info": "low"}
_SYNONYMS |= {f"p{rank}": name for rank, name in enumerate(SEVERITIES)}
_WORD = "|".join((*SEVERITIES, *_SYNONYMS))
_ITEM = r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+|\|"
_PATH = r"[\w@./\\\[\]-]*\w\.[A-Za-z]\w*|[\w./-]+(?=:\d)"
_LINE = r"(?::|#L|`?,? \(?lines? )(\d{1,9})(?:[-:]L?\d+)?\)?"
# A severity needs punctuation or a location after it, so "High memory use" does not match.
_SEVERITY = rf"(?i)[^\w\[(]*[\[(]?({_WORD})(?:[\])]|\*\*| *[:|]| +[-–—] | +(?=`?\S+:\d))"
_SEPARATORS = " \t:|*-–—,"
_NEARBY_LINES = 3
# The share of the shorter remark's words that two remarks need in common to be merged: when their
# lines are close, and when either has no line number.
_ALIKE_NEARBY, _ALIKE_UNPLACED = 0.3, 0.7
_COMMON_WORDS = STOP_WORDS | {*NEGATIONS, "use"}


class Remark(NamedTuple):
    severity: str
    path: str | None
    line: int | None
    message: str


def read_remarks(review: str) -> list[Remark]:
    """A list item or table row that starts with a severity, or stands under one as a heading."""
    remarks: list[Remark] = []
    section, is_continued = None, False
    for line, is_prose in marked_lines("\n".join(review.splitlines())):
        if not is_prose:
            continue
        if line.startswith("#"):
            heading = re.match(rf"(?i)\W*({_WORD})s?\b(?!-)", line)
            section, is_continued = heading[1] if heading else None, False
        elif remark := _remark(line, None if line[:1].isspace() else section):
            remarks.append(remark)
            is_continued = True
        elif is_continued and line[:1].isspace() and line.strip():
            remarks[-1] = remarks[-1]._replace(message=f"{remarks[-1].message} {line.strip()}")
        else:
            is_continued = False
    return remarks


def _remark(line: str, section: str | None) -> Remark | None:
    item = re.match(_ITEM, line)
    text = line[item.end() :] if item else line
    marked = re.match(_SEVERITY, text[:200]) if item or line.startswith("[") else None
    severity = marked[1] if marked else section if item and item[0] != "|" else None
    text = text[marked.end() if marked else 0 :].strip(_SEPARATORS)
    if not severity or text.lower().rstrip(".") in ("", "none", "none found", "n/a", "0"):
        return None
    start = text[:300]
    place = re.match(rf"`?({_PATH})(?:{_LINE})?`?(?=[\s:|,*]|$)", start)
    if place:
        text = text[place.end() :].strip(_SEPARATORS)
    place = place or re.search(rf"({_PATH}){_LINE}", start)
    path = place[1].replace("\\", "/").removeprefix("./") if place else None
    number = int(place[2]) if place and place[2] else None
    return Remark(_SYNONYMS.get(severity.lower(), severity.lower()), path, number, text)


@dataclass(frozen=True)
class Finding:
    """One fault, with the highest severity that any reviewer gave. `also` has other wordings."""

    severity: str
    path: str | None
    line: int | None
    message: str
    reviews: list[str]
    also: list[str]


@dataclass(frozen=True)
class Review:
    id: str
    title: str
    findings: int


@dataclass(frozen=True)
class Findings:
    task_id: str
    reviews: list[Review]
    findings: list[Finding]


def merged_findings(store: Store, reference: str | None = None) -> Findings:
    """Gravest first, then those that most reviewers raised."""
    task = store.records.get(TASK, reference) if reference else lookup.find_run(store, None).task
    reviews = [(review, read_remarks(review.body)) for review in _reviews(store, task)]
    groups: list[dict[str, Remark]] = []
    for review, remarks in reviews:
        for remark in dict.fromkeys(remarks):
            # One reviewer's two remarks are two faults, however alike they read.
            others = [group for group in groups if review.id not in group]
            best = max(others, key=lambda group: _likeness(group, remark), default=None)
            if best and _likeness(best, remark):
                best[review.id] = remark
            else:
                groups.append({review.id: remark})
    findings = sorted(
        map(_finding, groups),
        key=lambda f: (SEVERITIES.index(f.severity), -len(f.reviews), f.path or "~", f.line or 0),
    )
    listed = [Review(review.id, review.title, len(remarks)) for review, remarks in reviews]
    return Findings(task.id, listed, findings)


def _reviews(store: Store, task: Record) -> list[Record]:
    """A run's latest round of review; for any other task, all its reviews."""
    run = replay(store, task)
    names = [stage.name for stage in run.plan.stages] if run else []
    if run and REVIEW in names:
        at = names.index(REVIEW)
        if run.at == at and not run.awaits_approval:
            return lookup.delivered(run, lookup.new_products(store, task, run))
        if at in run.products:
            return lookup.records_of(store, run.products[at])
    products = store.records.select(WORK_PRODUCT, {"task": task})
    return [each for each in products if fold(each["type"]).endswith("review")]


def _likeness(group: dict[str, Remark], remark: Remark) -> float:
    """0 unless the remark is about the same fault as one of the group's."""
    scores = [0.0]
    for other in (each for each in group.values() if _is_same_file(each.path, remark.path)):
        ours, theirs = _stems(remark.message), _stems(other.message)
        shared = len(ours & theirs) / (min(len(ours), len(theirs)) or 1)
        distance = abs(remark.line - other.line) if remark.line and other.line else None
        if distance is None:
            scores.append(shared if shared >= _ALIKE_UNPLACED else 0)
        elif distance <= _NEARBY_LINES and shared >= _ALIKE_NEARBY:
            scores.append(shared + 1 / (1 + distance))
    return max(scores)


def _is_same_file(one: str | None, other: str | None) -> bool:
    if not one or not other:
        return one == other
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")


@lru_cache(maxsize=4096)
def _stems(message: str) -> set[str]:
    return {
        stem(word) for word in re.findall(r"\w{3,}", message.lower()) if word not in _COMMON_WORDS
    }


def _finding(group: dict[str, Remark]) -> Finding:
    first, *others = sorted(group.values(), key=lambda each: SEVERITIES.index(each.severity))
    also = dict.fromkeys(each.message for each in others if each.message != first.message)
    return Finding(*first, reviews=list(group), also=list(also))
