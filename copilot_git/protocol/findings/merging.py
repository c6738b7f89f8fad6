"""Merges what several reviewers say of the same fault, and orders the result."""

import re
from dataclasses import dataclass
from functools import lru_cache

from copilot_git.protocol.findings.reading import SEVERITIES, Remark, read_remarks
from copilot_git.protocol.runs import lookup
from copilot_git.protocol.runs.history import replay
from copilot_git.protocol.runs.plan import REVIEW
from copilot_git.store.fields import fold
from copilot_git.store.kinds import TASK, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.text.stems import stem
from copilot_git.text.word_lists import NEGATIONS, STOP_WORDS

_NEARBY_LINES = 3
# The share of the shorter remark's words that two remarks need in common to be merged: when their
# lines are close, and when either has no line number.
_ALIKE_NEARBY, _ALIKE_UNPLACED = 0.3, 0.7
_COMMON_WORDS = STOP_WORDS | {*NEGATIONS, "use"}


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
