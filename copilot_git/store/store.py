"""One operation's view of a store."""

import contextlib
import os
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from copilot_git.errors import CopilotError, NoStore
from copilot_git.git import repository as repositories
from copilot_git.git.repository import Repository
from copilot_git.progress import Progress
from copilot_git.store import places
from copilot_git.store.catalog import Catalog
from copilot_git.store.database import copy_database
from copilot_git.store.journal import Journal
from copilot_git.store.local import LocalState
from copilot_git.store.patience import Patience
from copilot_git.store.record import Problem
from copilot_git.store.records import Records
from copilot_git.store.settings import CONFIG_PATH, store_holder, team_settings
from copilot_git.store.sources import Revision, Source, WorkTree

if TYPE_CHECKING:
    from copilot_git.store.batch import Batch


def _ignore(_: object) -> None:
    """For callers that have no use for warnings."""


class Store:
    """Looks at each folder once, so open a new one for each command or request.

    `warn` receives what a person should know but that stops nothing. With `redact`, a write
    masks the secrets that it would otherwise refuse. With little `patience`, any call may raise
    Busy rather than wait. Without `must_exist`, a missing store reads as an empty one.
    A personal `scope` has its own files, lock and cache, and the same `repository`.
    """

    def __init__(
        self,
        repository: Repository,
        *,
        warn: Callable[[str], None] = _ignore,
        progress: Progress | None = None,
        redact: bool = False,
        patience: Patience | None = None,
        must_exist: bool = True,
        scope: str = places.TEAM,
    ) -> None:
        self.scope = scope
        self.is_past = False
        self.patience = patience or Patience()
        self.repository = repository
        self.progress = progress
        self.redact = redact
        self.tree = WorkTree(places.records_root(repository, scope))
        self._warn = warn
        self._warned: set[str] = set()
        self._batch: Batch | None = None
        self._opened = contextlib.ExitStack()
        self._others: dict[str, Records | None] = {}
        self._scopes: dict[str, Store] = {scope: self}
        if must_exist and not os.path.lexists(repository.root / CONFIG_PATH):
            raise NoStore(f"{repository.root} has no {CONFIG_PATH}; run `tc init` there")
        self.cache_folder = places.cache_folder(repository)
        state_folder = places.state_folder(repository)
        # A global memory is read in every repository, so no team's guard settings apply to it.
        rules = self.tree if scope == places.GLOBAL else WorkTree(repository.root)
        if scope != places.TEAM:
            self.cache_folder /= scope
            state_folder = self.tree.root / "state"
        self.local = LocalState(
            state_folder, self.patience, repository if scope == places.TEAM else None
        )
        self.settings = team_settings(rules, self.cache_folder)
        # Every worktree writes the same personal files, so any must find a killed batch.
        self.writer = repository.worktree if scope == places.TEAM else scope
        self._journal = Journal(self.tree, self.local.folder / f"staging-{self.writer}", self.warn)
        self._await_unfinished_batch()
        self.records = self._records(self.tree, self.cache_folder, self._report)

    @classmethod
    def open(
        cls,
        path: Path | str = ".",
        *,
        warn: Callable[[str], None] = _ignore,
        progress: Progress | None = None,
        redact: bool = False,
    ) -> Self:
        """The store of the worktree that holds `path`."""
        repository = store_holder(repositories.require(Path(path)))
        return cls(repository, warn=warn, progress=progress, redact=redact)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @cached_property
    def seed_folder(self) -> Path | None:
        """Another worktree's cache, from which this one's can start."""
        folder = places.seed_folder(self.repository)
        return folder and folder / self.cache_folder.relative_to(
            places.cache_folder(self.repository)
        )

    @cached_property
    def user(self) -> str:
        return self.repository.user()

    @property
    def project_id(self) -> str:
        """The same in every clone, however its folder is named."""
        return self.settings.text("project") or "default"

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._warn(message)

    def _report(self, problem: Problem) -> None:
        self.warn(str(problem._replace(path=self.location(problem.path))))

    def location(self, path: str) -> str:
        """A record's path for a person: from the repository's root, or in full if personal."""
        return path if self.scope == places.TEAM else str(self.tree.root / path)

    def in_scope(self, scope: str) -> "Store":
        """The store of that scope, which closes with this one."""
        if scope not in self._scopes:
            other = Store(
                self.repository,
                warn=self.warn,
                progress=self.progress,
                redact=self.redact,
                patience=self.patience,
                must_exist=False,
                scope=scope,
            )
            other._scopes = self._scopes
            self._scopes[scope] = self._opened.enter_context(other)
        return self._scopes[scope]

    def at(self, revision: str) -> Self:
        """A view for reading only: the records of a commit, without today's claims over them."""
        from copy import copy

        past = copy(self)
        past.is_past = True
        past.records = self.records_at(revision)
        past.local = LocalState(Path(os.devnull))
        return past

    def records_at(self, revision: str) -> Records:
        """The records as a commit has them."""
        from copilot_git.git.objects import Objects

        source = Revision.of_store(Objects(self.repository), self.repository.commit(revision))
        self._opened.callback(source.close)
        team_settings(source)
        return self.records_of(source, lambda problem: self.warn(f"{revision}:{problem}"))

    def records_of(
        self, source: Source, on_problem: Callable[[Problem], None] = _ignore
    ) -> Records:
        """The records of any source, such as the index. Nothing is cached on disk."""
        return self._records(source, None, on_problem)

    def records_in(self, worktree: str) -> Records | None:
        """The live records of another worktree, unless it is gone or has no usable store."""
        if worktree not in self._others:
            self._others[worktree] = None
            if other := self.repository.other_worktree(worktree):
                with contextlib.suppress(CopilotError):
                    store = self._opened.enter_context(Store(other, patience=self.patience))
                    self._others[worktree] = store.records
        return self._others[worktree]

    def _records(
        self, source: Source, cache_folder: Path | None, on_problem: Callable[[Problem], None]
    ) -> Records:
        file = cache_folder / places.CATALOG_FILE if cache_folder else None
        if file and not file.exists() and self.seed_folder:
            copy_database(self.seed_folder / file.name, file)
        catalog = Catalog(source, file, self.settings, on_problem, self.progress, self.patience)
        self._opened.callback(source.close)
        self._opened.callback(catalog.close)
        return Records(catalog)

    @contextlib.contextmanager
    def batch(self) -> Iterator["Batch"]:
        """Holds the clone's lock; reads inside are current. A nested batch joins the outer one."""
        if self._batch:
            yield self._batch
            return
        from copilot_git.store.batch import Batch
        from copilot_git.store.copies import Copies

        if self.scope != places.TEAM:
            places.make_personal_root(self.repository, self.scope)
        with self.local.lock():
            self._journal.roll_back()
            self.records.forget()
            self._batch = batch = Batch(self)
            try:
                yield batch
                if batch.changes:
                    copies = Copies(self.local.folder)
                    copies.before_write(self.writer, batch.changes, batch.reverted)
                    self._journal.apply(batch.changes, self.progress)
                    copies.after_write(self.writer, batch.changes)
                    for record in batch.deleted:
                        copies.retire_deleted(record)
                for action in batch.follow_ups:
                    action()
                self.records.catalog.notice(list(batch.changes))
            finally:
                self._batch = None
                self.records.staged.clear()
                self.records.forget()

    def _await_unfinished_batch(self) -> None:
        """Waits for a batch that is being written, or rolls it back if its writer was killed."""
        if not self._journal.is_open():
            return
        with self.local.lock():
            self._journal.roll_back()
