"""Reviewed means merged: whether the default branch has what a pattern or a pin tells agents."""

from contextlib import closing
from functools import cached_property

from copilot_git.errors import CopilotError
from copilot_git.git.run import ID_LENGTHS, blob_id_of, git, tree_entries
from copilot_git.markdown.encoding import Unreadable
from copilot_git.store.kinds import MEMORY, PATTERN, Kind
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store

NOT_REVIEWED = "not yet reviewed"

# These can change without changing what an agent is told to do.
_BOOKKEEPING = {"id", "created", "imported", "tags", "aliases", "initiative", "metadata", "sources"}
_BOOKKEEPING |= {"cites", "cited_lines", "compatible_with", "supersedes"}
_BOOKKEEPING |= {"confidence", "grounds", "conversation"}


class Unreviewed:
    """Asks git only once it meets a pattern or a pinned memory of the team's."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listings: dict[str, dict[str, set[str]]] = {}

    def mark(self, record: Record) -> str:
        """`NOT_REVIEWED`, or nothing."""
        is_pin = record.kind is MEMORY and record["pinned"]
        if self._store.scope != TEAM or not (is_pin or record.kind is PATTERN):
            return ""
        try:
            return "" if self._is_merged(record) else NOT_REVIEWED
        except (CopilotError, Unreadable):  # git may refuse a repository that can still be read
            return NOT_REVIEWED

    def _is_merged(self, record: Record) -> bool:
        merged = self._merged(record.kind)
        data = self._store.records.catalog.source.read(record.path) or b""
        if any(blob_id_of(data, length) in merged for length in ID_LENGTHS):
            return True
        # The file may differ only in its name, its layout, its line ends or by a filter.
        versions = [
            (path, blob)
            for blob, paths in merged.items()
            for path in paths
            if path == record.path or path.rpartition("/")[2].startswith(record.id)
        ]
        return any(self._says_the_same(record.path, data, *each) for each in versions)

    def _says_the_same(self, own_path: str, data: bytes, path: str, blob: str) -> bool:
        from copilot_git.git.objects import Objects

        with closing(Objects(self._store.repository)) as objects:
            return _meaning(own_path, data) == _meaning(path, objects.read_file(path, blob))

    def _merged(self, kind: Kind) -> dict[str, set[str]]:
        """The blobs that the default branch has in the kind's folder, each with its paths."""
        if kind.name not in self._listings:
            listing = self._listings[kind.name] = {}
            for ref in self._defaults:
                entries = tree_entries(self._store.repository.root, "-r", ref, "--", kind.path)
                for path, (_, blob) in entries.items():
                    listing.setdefault(blob, set()).add(path)
        return self._listings[kind.name]

    @cached_property
    def _defaults(self) -> list[str]:
        """Where none is known, as in a checkout of one pull request, nothing counts as merged."""
        repository = self._store.repository
        if found := repository.default_refs():
            return found
        # The only branch of a repository without a remote is its default, whatever its name.
        branches = git(repository.root, "for-each-ref", "--format=%(refname)", "refs/heads").split()
        return branches if len(branches) == 1 and not git(repository.root, "remote") else []


def _meaning(path: str, data: bytes) -> object:
    from copilot_git.store.parser import read_record

    record = read_record(PATTERN if path.startswith(PATTERN.path) else MEMORY, path, data).record
    fields = {key: value for key, value in record.fields.items() if key not in _BOOKKEEPING}
    return fields, record.body.split()
