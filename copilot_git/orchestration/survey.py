"""Where each stream stands, read from its own worktree or branch."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from copilot_git.errors import Conflict, CopilotError
from copilot_git.git.repository import Repository
from copilot_git.git.run import git
from copilot_git.orchestration import overlap, worktrees
from copilot_git.results import DETAIL
from copilot_git.store.cycles import cycles
from copilot_git.store.kinds import STREAM, TASK
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.store import Store
from copilot_git.tasks.board import CLOSED, Board
from copilot_git.tasks.planned_files import planned_files
from copilot_git.tasks.standing import percent_done


@dataclass(frozen=True)
class StreamTask:
    id: str
    title: str
    status: str
    agent: str | None


@dataclass(frozen=True)
class StreamState:
    """`status` is one of empty, waiting, ready, running, blocked, paused, finished and merged.

    `depends_on` names streams. `waits_for` names those not merged yet, and tasks of no stream,
    or else the dates and tasks that leave it nothing to start.
    """

    id: str
    name: str
    status: str
    percent: int
    counts: dict[str, int]
    depends_on: list[str]
    waits_for: list[str]
    branch: str | None
    worktree: str | None
    tasks: list[StreamTask] = field(metadata=DETAIL)


def stream_states(store: Store, references: Sequence[str] = ()) -> list[StreamState]:
    """The same answer in a stream's worktree as in the one that it was started from."""
    with at_home(store) as home:
        return Survey(home).choose(references)


@contextmanager
def at_home(store: Store) -> Iterator[Store]:
    """A fresh view of the worktree that the streams merge into."""
    with Store(worktrees.home_of(store.repository), warn=store.warn) as home:
        yield home


def target_branch(repository: Repository, verb: str) -> str:
    """The branch that streams start from and merge into: the one checked out here."""
    if (home := worktrees.home_of(repository)) != repository:
        raise Conflict(f"this is a stream's worktree; run `tc orchestrate {verb}` in {home.root}")
    if operation := repository.operation():
        raise Conflict(f"a git {operation} is under way; finish or abort it, then {verb} again")
    if branch := repository.branch():
        return branch
    raise Conflict("HEAD is detached; switch to the branch that the streams belong to")


class Survey:
    """A snapshot of all streams, in dependency order. Make a new one after any change."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._board = Board(store)
        self._files: dict[str, list[str]] = {}
        self._branches = self._listed()
        self._merged = self._listed("--merged=HEAD") if self._branches else set()
        shown = (
            each
            for each in store.records.select(STREAM)
            if each["status"] != "archived" and not self._is_archived(each)
        )
        states = [self._state(each) for each in shown]
        self._upstream = _upstream({each.name: each.depends_on for each in states})
        self.streams = sorted(states, key=lambda each: len(self._upstream[each.name]))

    def choose(self, references: Sequence[str]) -> list[StreamState]:
        """Those named, or else all."""
        wanted = {self._store.records.get(STREAM, each).id for each in references}
        for archived in sorted(wanted - {each.id for each in self.streams}):
            self._store.warn(f"{archived} is archived, and left out")
        return [each for each in self.streams if each.id in wanted or not wanted]

    def overlaps(self, among: Iterable[StreamState]) -> list[overlap.Overlap]:
        """Files that one of these streams shares with any stream that could run beside it."""
        files = {
            each.name: self._files[each.id] for each in self.streams if each.status != "merged"
        }
        names = {each.name for each in among}
        found = overlap.overlaps(self._store.repository.root, files, self._upstream)
        return [each for each in found if names.intersection(each.streams)]

    def cycles(self) -> list[list[str]]:
        return cycles({each.name: each.waits_for for each in self.streams})

    def _listed(self, *conditions: str) -> set[str]:
        pattern = f"refs/heads/{worktrees.branch_of('*')}"
        arguments = ("for-each-ref", "--format=%(refname:lstrip=2)", *conditions, pattern)
        # 128: HEAD has no commit yet.
        return set(git(self._store.repository.root, *arguments, ok=(0, 128)).split())

    def _is_archived(self, stream: Record) -> bool:
        archive = self._board.archive
        tasks = (
            list(self._store.records.select(TASK, {"stream": stream}))
            if archive.initiatives
            else []
        )
        return bool(tasks) and all(map(archive.holds, tasks))

    def _state(self, stream: Record) -> StreamState:
        branch = worktrees.branch_of(worktrees.place_name(stream))
        worktree = worktrees.find(self._store.repository, stream)
        has_branch = branch in self._branches
        is_ahead = has_branch and branch not in self._merged
        here = list(self._store.records.select(TASK, {"stream": stream}))
        there = self._records(worktree, branch if is_ahead else None)
        records = self._combined(here, there.select(TASK, {"stream": stream}) if there else [])
        tasks = [
            StreamTask(each.id, each.title, self._board.status(each), self._board.agent(each))
            for each in records
        ]
        self._files[stream.id] = sorted({path for each in records for path in planned_files(each)})
        depends_on, waits_for = self._needs(stream, here)
        if not waits_for and not has_branch:
            waits_for = self._holds(here)
        counts = Counter(task.status for task in tasks)
        landed = not is_ahead and all(each["status"] in CLOSED for each in (*here, *records))
        return StreamState(
            id=stream.id,
            name=stream.title,
            status=_status(
                stream, counts, started=bool(worktree), landed=landed, waits=bool(waits_for)
            ),
            percent=percent_done(counts),
            counts=dict(sorted(counts.items())),
            depends_on=depends_on,
            waits_for=waits_for,
            branch=branch if has_branch else None,
            worktree=str(worktree.root) if worktree else None,
            tasks=tasks,
        )

    def _records(self, worktree: Repository | None, branch: str | None) -> Records | None:
        if worktree:
            if records := self._store.records_in(worktree.worktree):
                return records
            self._store.warn(f"the store in {worktree.root} cannot be read; run `tc lint` there")
        try:
            return self._store.records_at(f"refs/heads/{branch}") if branch else None
        except CopilotError as error:
            self._store.warn(f"{branch}: {error}")
            return None

    def _combined(self, here: list[Record], there: Iterable[Record]) -> list[Record]:
        """The stream's own version of each task, unless the target has closed or moved it."""
        tasks = {each.key: each for each in here}
        for task in there:
            ours = self._store.records.find(TASK, task.id)
            if not ours or (task.key in tasks and ours["status"] not in CLOSED):
                tasks[task.key] = task
        return list(tasks.values())

    def _needs(self, stream: Record, tasks: list[Record]) -> tuple[list[str], list[str]]:
        """The streams that it depends on, and the streams or tasks that it still waits for."""
        find = self._store.records.find
        streams, awaited = set(), set()
        for task in tasks:
            for reference in (*task["depends_on"], *self._board.waits.inherited_dependencies(task)):
                needed = find(TASK, reference)
                owner = find(STREAM, needed["stream"]) if needed else None
                if owner and owner.key == stream.key:
                    continue
                if owner:
                    streams.add(owner.title)
                if task["status"] not in CLOSED and not (
                    needed and needed["status"] == "completed"
                ):
                    # Name a cancelled task itself: merging its stream would not end the wait.
                    is_coming = owner and needed and needed["status"] != "cancelled"
                    awaited.add(owner.title if owner and is_coming else reference)
        return sorted(streams), sorted(awaited)

    def _holds(self, tasks: list[Record]) -> list[str]:
        """The dates, ancestors and others' subtasks that leave a stream no task to start."""
        board, own, awaited = self._board, {task.id for task in tasks}, set[str]()
        for task in tasks:
            status = board.status(task)
            if status in (*CLOSED, "blocked") or board.waits.open_dependencies(task):
                continue
            if wait := board.waits.first(task):
                awaited.update(wait.on)
            elif status == "pending" and (subtasks := set(board.waits.open_subtasks(task))):
                awaited |= subtasks - own
            else:
                return []
        return sorted(awaited)


def _status(stream: Record, counts: Counter[str], started: bool, landed: bool, waits: bool) -> str:
    unfinished = counts.keys() - set(CLOSED)
    if not counts:
        return "empty"
    if not unfinished:
        return "merged" if landed else "finished"
    if stream["status"] == "paused":
        return "paused"
    if "in_progress" in unfinished:
        return "running"
    if "blocked" in unfinished and (started or "pending" not in unfinished):
        return "blocked"
    if waits:
        return "waiting"
    return "running" if started else "ready"


def _upstream(direct: dict[str, list[str]]) -> dict[str, set[str]]:
    """Each stream's direct and indirect dependencies. Sorting by their count puts them in order."""
    closed = {}
    for name in direct:
        found: set[str] = set()
        waiting = [name]
        while waiting:
            new = set(direct.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        closed[name] = found
    return closed
