"""What extraction reads: work products, memories, tasks and commits."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from copilot_git.git.run import git_bytes
from copilot_git.store.kinds import MEMORY, TASK, WORK_PRODUCT, Kind, is_in_store
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded

COMMIT = "commit"
_COMMITS = 1000


class Document(NamedTuple):
    """`work` is shared by a task, its subtasks and its work products. `files` are a commit's."""

    kind: str
    id: str
    work: str
    title: str
    text: str
    tags: tuple[str, ...] = ()
    files: tuple[str, ...] = ()


def read_documents(store: Store, most: int, characters: int) -> list[Document]:
    """The `most` newest of each kind, each cut at `characters`. Secrets are masked."""
    kinds = (MEMORY, WORK_PRODUCT, TASK)
    records = (record for kind in kinds for record in _newest(store, kind, most))
    found = [document_of(record, characters) for record in records]
    return [*found, *_commits(store, min(most, _COMMITS), characters)]


def document_of(record: Record, characters: int) -> Document:
    tags = tuple(record.fields.get("tags", ()))
    owner = record.fields.get("task") or record.fields.get("parent") or record.id
    # An imported subtask may be numbered 12.3, which makes it part of task 12.
    work = re.sub(r"(?<=\d)\.[\d.]+$", "", owner).casefold()
    return Document(record.kind.name, record.id, work, record.title, record.body[:characters], tags)


def _newest(store: Store, kind: Kind, most: int) -> Iterator[Record]:
    replaced = superseded(store.records) if kind is MEMORY else {}
    records = store.records.select(kind, newest_first=True)
    return islice((record for record in records if record.path not in replaced), most)


def _commits(store: Store, most: int, characters: int) -> Iterator[Document]:
    options = ("--no-merges", "--no-renames", "--no-show-signature", "--encoding=UTF-8", "-z")
    listing = ("--name-only", "--format=%x00%x01%h%x00%an%x00%B", f"--max-count={most}")
    # A repository without a commit exits with 128.
    log = git_bytes(store.repository.root, "log", *options, *listing, "HEAD", "--", ok=(0, 128))
    for entry in log.decode(errors="replace").split("\0\1")[1:]:
        name, author, message, *changed = entry.split("\0")
        paths = [path.lstrip("\n") for path in changed if path.strip()]
        files = tuple(path for path in paths if not is_in_store(path))
        # A commit that changes only records is skipped, since the records are read themselves.
        if (files or not paths) and not author.endswith("[bot]"):
            masked = store.settings.guard.mask(message, "COMMIT_EDITMSG")[:characters]
            subject, _, body = masked.partition("\n")
            yield Document(COMMIT, name, name, subject, body, files=files)
