"""Why some code is as it is: what cites it, and what was recorded with the commits that made it."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate

from copilot_git import globs
from copilot_git.errors import Invalid, NotFound
from copilot_git.git import changes, index
from copilot_git.git.blame import blame
from copilot_git.git.history import shallow_commits
from copilot_git.git.objects import Objects
from copilot_git.git.run import git
from copilot_git.memory.citations import Lines, citations, globs_of
from copilot_git.memory.cited_code import lines_now
from copilot_git.memory.marks import Marks
from copilot_git.memory.scopes import scopes
from copilot_git.memory.staleness import CURRENT, Staleness
from copilot_git.memory.typed_paths import repository_place
from copilot_git.memory.working_files import LARGEST_FILE, WorkingFiles
from copilot_git.phrasing import clipped, counted
from copilot_git.review.secrets import Masker
from copilot_git.store import ids
from copilot_git.store.changes import record_in
from copilot_git.store.commit_message import SUBJECT_WIDTH
from copilot_git.store.kinds import EVENT, MEMORY, STORE_FOLDER, TASK, WORK_PRODUCT, kind_of
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import not_superseded, superseded

MOST_REASONS = 30
_KINDS = (TASK, MEMORY, WORK_PRODUCT)
_ID = r"[^\W\d_][^\W_]*(?:-[^\W_]+(?:\.\d+)*)+"
# A merge that brings more than this is most likely another branch catching up.
_MOST_IN_A_MERGE = 10
_BY_LINES, _BY_FILE, _BY_GLOB = range(3)


@dataclass(frozen=True)
class Reason:
    """`path` is the record's own. `commit` is None for a memory that only cites the code."""

    id: str
    kind: str
    title: str
    reason: str
    commit: str | None
    path: str


def why(store: Store, path: str, *, limit: int = MOST_REASONS) -> list[Reason]:
    """`path` is PATH, PATH:LINE or PATH:FIRST-LAST.

    The memories that cite it come first, and then the records of each commit, newest first.
    """
    file, lines = repository_place(store, path)
    _check(store, file, lines)
    mask, found = Masker(store), dict[str, Reason]()
    replaced, marks = superseded(store.records), Marks(store)
    reasons = (*_citing(store, file, lines), *_from_history(store, mask, file, lines))
    for holder, record, reason, commit in reasons:
        location = holder.location(record.path)
        if earlier := found.get(location):
            if earlier.commit or not commit:
                continue
            reason = f"{earlier.reason}; {reason}"
        elif successor := replaced.get(location):
            reason += f"; superseded by {successor}"
        elif record.kind is MEMORY and not commit:
            scope = "" if holder.scope == TEAM else f"[{holder.scope}]"
            reason = " ".join(filter(None, [reason, scope, marks.text(holder, record)]))
        title = mask.title(record)
        found[location] = Reason(record.id, record.kind.name, title, reason, commit, location)
    if len(found) > limit:
        store.warn(f"{counted(len(found) - limit, 'more record')} left out; name a line or a limit")
    return list(found.values())[:limit]


def _check(store: Store, path: str, lines: Lines | None) -> None:
    files = WorkingFiles(store.repository)
    if not path or (files.root / path).is_dir():
        folder = path or "."
        raise Invalid(f"{folder} is a folder; name a file, or use `tc memory list --for {folder}`")
    if not files.is_file(path):
        raise NotFound(f"there is no file {path}; check the path")
    if files.is_too_large(path):
        raise Invalid(f"{path} is over {LARGEST_FILE // 2**20} MB; see `git log -- {path}`")
    data = files.read(path) or b""
    count = data.count(b"\n") + (data[-1:] not in (b"", b"\n"))
    if lines and lines.last > count:
        raise Invalid(f"{path} has {counted(count, 'line')}; check the numbers")


_Found = tuple[Store, Record, str, str | None]


def _citing(store: Store, path: str, lines: Lines | None) -> list[_Found]:
    ranked: list[tuple[int, _Found]] = []
    for holder in scopes(store):
        memories = not_superseded(holder.records)
        staleness = Staleness(holder, memories)
        for memory in memories:
            for rank, reason in _ties(staleness, memory, path, lines):
                ranked.append((rank, (holder, memory, reason, None)))
    return [each for _, each in sorted(ranked, key=lambda each: each[0])]


def _ties(
    staleness: Staleness, memory: Record, path: str, wanted: Lines | None
) -> Iterator[tuple[int, str]]:
    for cited in citations(memory):
        now = staleness.standing(cited)
        if now.path == path:
            now = now.became(lines_now(staleness, cited)) if now.lines else now
            if not (now.lines and wanted) or now.lines.overlaps(wanted):
                stale = "" if now.state == CURRENT else ", changed since (stale)"
                yield _BY_LINES if now.lines else _BY_FILE, f"cites {now.place}{stale}"
        elif not cited.blob and path.startswith(f"{cited.path}/"):
            yield _BY_GLOB, f"cites {cited.path}"
    for glob in globs_of(memory):
        if globs.matches([glob], path):
            yield _BY_GLOB, f"applies to {glob}"


def _from_history(store: Store, mask: Masker, path: str, lines: Lines | None) -> Iterator[_Found]:
    repository, root = store.repository, store.repository.root
    if not (repository.find_commit("HEAD") and index.entries(root, path, literal=True)):
        return
    commits, cut = blame(root, path, lines), shallow_commits(repository)
    if cut.intersection(commits):
        store.warn("this clone's history is cut short; for all of it, run `git fetch --unshallow`")
        commits = [each for each in commits if each not in cut]
    # A branch often commits its records apart from its code, and only the merge has both.
    merged = blame(root, path, lines, first_parent=True) if commits else []
    merges = [each for each in merged if each not in commits and each not in cut]
    messages = changes.commit_messages(root, commits + merges)
    changed = changes.commit_changes(root, commits, STORE_FOLDER) if commits else {}
    with closing(Objects(repository)) as objects:
        for commit in commits + merges:
            subject = clipped(mask.text(messages[commit].partition("\n")[0].strip()), SUBJECT_WIDTH)
            where = f"{'merge' if commit in merges else 'commit'} {commit[:8]} ({subject})"
            for record in _named(store, messages[commit]):
                yield store, record, f"named by {where}", commit
            own = changed.get(commit, [])
            if commit in merges:
                own = changes.between(root, git(root, "rev-parse", f"{commit}^"), commit)
            records = dict(_changed_records(store, objects, own))
            for record in records.values():
                if commit not in merges or len(records) <= _MOST_IN_A_MERGE:
                    yield store, record, f"changed in {where}", commit


def _named(store: Store, message: str) -> Iterator[Record]:
    """An id may also be the start of a branch's name, as in `TASK-k7f3qa-retry`."""
    for word in dict.fromkeys(re.findall(_ID, message)):
        starts = list(accumulate(word.split("-")[:12], "{}-{}".format))[:0:-1]
        found = (store.records.find(kind, start) for start in starts for kind in _KINDS)
        if record := next(filter(None, found), None):
            yield record


def _changed_records(
    store: Store, objects: Objects, changed: list[changes.FileChange]
) -> Iterator[tuple[str, Record]]:
    """By path, tasks first. Each is as it is today or, if it has been deleted, as it was then."""
    by_kind = [(kind_of(each.path), each) for each in changed if each.after]
    for wanted in (TASK, EVENT, MEMORY, WORK_PRODUCT):
        for path, after, _ in (each for kind, each in by_kind if kind is wanted):
            if wanted is EVENT:
                record = store.records.find(TASK, ids.subject_of(path))
            elif not (record := store.records.at_path(path)) and after:
                then = record_in(path, objects.read_file(path, after.blob))
                record = then and (store.records.find(wanted, then.id) or then)
            if record and (record.kind is not MEMORY or record["type"] == "decision"):
                yield record.path, record
