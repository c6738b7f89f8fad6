"""What is worked out from each record's text, cached until that record's bytes change."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from copilot_git.files import read_checked, write_checked
from copilot_git.store.kinds import Kind
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.store import Store


def derived(
    store: Store,
    name: str,
    kinds: Iterable[Kind],
    derive: Callable[[Record], Any],
    records: Records | None = None,
) -> dict[str, Any]:
    """A JSON value for each record, by path. Change `name` when `derive` changes.

    `records` are by default the store's own.
    """
    records = records or store.records
    cached = json.loads(read_cached(store, name) or "{}")
    listed = [each for kind in kinds for each in records.digests(kind).items()]
    new = [(path, digest) for path, digest in listed if digest not in cached]
    store.patience.spend(len(new))
    current = {digest: cached[digest] for _, digest in listed if digest in cached}
    for path, digest in new:
        if record := records.at_path(path):
            current[digest] = derive(record)
    if current.keys() != cached.keys():
        write_checked(store.cache_folder / name, json.dumps(current).encode())
    return {path: current[digest] for path, digest in listed if digest in current}


def read_cached(store: Store, name: str, stamp: bytes = b"") -> bytes | None:
    """A cache file whose entries are found by digest, so that another worktree's will do."""
    folders = filter(None, (store.cache_folder, store.seed_folder))
    return next(filter(None, (read_checked(folder / name, stamp) for folder in folders)), None)
