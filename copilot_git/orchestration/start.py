"""Gives each ready stream a branch and a worktree."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from copilot_git import portability
from copilot_git.errors import Conflict, NotFound
from copilot_git.git.commits import uncommitted_paths
from copilot_git.git.run import read_objects
from copilot_git.hosts import all_hosts, default_host
from copilot_git.hosts.scope import project_scope
from copilot_git.install.shared_files import runs_hooks
from copilot_git.install.workspace import Workspace
from copilot_git.orchestration import worktrees
from copilot_git.orchestration.overlap import Overlap
from copilot_git.orchestration.survey import StreamState, Survey, target_branch
from copilot_git.phrasing import first_few
from copilot_git.store import ids
from copilot_git.store.commit import commit
from copilot_git.store.kinds import KINDS, STORE_FOLDER, STREAM, TASK, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.records import links
from copilot_git.store.settings import CONFIG_PATH, SETUP_PATHS
from copilot_git.store.store import Store

# Local state: the branch that each stream was started from, by the stream's branch.
TARGETS = "stream-targets"


class PlanNotCommitted(Conflict):
    """The plan has uncommitted files. Calling again with `commit_plan=True` commits them."""


@dataclass(frozen=True)
class Launch:
    """`created` is False for a worktree that was there already."""

    id: str
    name: str
    branch: str
    worktree: str
    created: bool
    launch: str


@dataclass(frozen=True)
class Started:
    """`commit` is the one that was made for the plan, if any."""

    target: str
    commit: str | None
    started: list[Launch]
    not_started: list[StreamState]
    overlaps: list[Overlap]


def start_streams(
    store: Store,
    references: Sequence[str] = (),
    *,
    commit_plan: bool = False,
    allow_overlap: bool = False,
) -> Started:
    """Can be repeated: each run starts the streams that have become ready."""
    target, survey = target_branch(store.repository, "start"), Survey(store)
    if not survey.streams:
        raise NotFound("there are no streams; write a plan with `tc orchestrate generate`")
    chosen = [each for each in survey.choose(references) if references or each.status != "merged"]
    names = {each.name for each in chosen}
    for cycle in filter(names.intersection, survey.cycles()):
        raise Conflict(
            f"these streams wait for each other: {' -> '.join(cycle)}; "
            "move a task to another stream, or use `tc task deps remove`"
        )
    live = [each for each in chosen if _should_launch(each, named=bool(references))]
    new = [each for each in live if not each.worktree]
    overlaps = survey.overlaps(each for each in chosen if not each.branch) if new else []
    if overlaps and not allow_overlap:
        raise Conflict(
            "streams that can run side by side plan to change the same files: "
            f"{', '.join(map(str, overlaps))}; "
            "give each file to one stream, make one wait for the other, or add --allow-overlap"
        )
    for stream in new:
        _refuse_unrelated_branch(store, stream)
    planned = [each for each in chosen if not each.branch] if new else []
    made = _commit_plan(store, planned, target, commit_plan) if planned else None
    started = [_start(store, each, target) for each in live]
    _warn_of_missing_hooks(store, [Path(each.worktree) for each in started if each.created])
    return Started(target, made, started, [each for each in chosen if each not in live], overlaps)


def _should_launch(stream: StreamState, *, named: bool) -> bool:
    """A running stream with no branch is worked on elsewhere, so it is launched only by name."""
    if stream.status in ("running", "blocked"):
        return bool(stream.branch) or (named and not stream.waits_for)
    return stream.status == "ready"


def _refuse_unrelated_branch(store: Store, stream: StreamState) -> None:
    record = store.records.get(STREAM, stream.id)
    root = store.repository.root
    if stream.branch and read_objects(root, [f"refs/heads/{stream.branch}:{record.path}"]) == [
        None
    ]:
        raise Conflict(
            f"the branch {stream.branch} exists, and does not hold the plan of {stream.name}; "
            "rename it with `git branch -m`"
        )


def _commit_plan(
    store: Store, streams: list[StreamState], target: str, allowed: bool
) -> str | None:
    """Makes sure that the plan is committed. A copy in each worktree would conflict on merge."""
    records = _plan_records(store, streams)
    paths = {record.path for record in records}
    logs = tuple(f"{folder}/" for record in records for folder in ids.log_folders(record.id))
    uncommitted = [
        path
        for path in uncommitted_paths(store.repository, STORE_FOLDER)
        if path in paths or path in SETUP_PATHS or path.startswith(logs)
    ]
    needed = sorted({CONFIG_PATH, *paths}.difference(uncommitted))
    contents = read_objects(store.repository.root, [f"HEAD:{path}" for path in needed])
    if ignored := [path for path, data in zip(needed, contents, strict=True) if data is None]:
        raise Conflict(
            f"git ignores {first_few(ignored)}, so no worktree would have the plan; "
            "`git check-ignore -v` names the rule to remove"
        )
    if uncommitted and not allowed:
        raise PlanNotCommitted(
            f"the plan is not committed on {target} ({first_few(uncommitted)}); "
            "commit it, or add --commit to have just those files committed"
        )
    return commit(store, only=uncommitted).commit if uncommitted else None


def _plan_records(store: Store, streams: list[StreamState]) -> list[Record]:
    """The streams, their tasks and work products, and all that these link to."""
    records = store.records
    waiting = [records.find(STREAM, stream.id) for stream in streams]
    tasks = [records.find(TASK, task.id) for stream in streams for task in stream.tasks]
    keys = {task.key for task in tasks if task}
    products = records.select(WORK_PRODUCT)
    waiting += [
        *tasks,
        *(each for each in products if ids.key_of(TASK, each["task"] or "") in keys),
    ]
    found: dict[str, Record] = {}
    while waiting:
        record = waiting.pop()
        if record and record.path not in found:
            found[record.path] = record
            waiting += [
                records.find(KINDS[field.link], reference)
                for field in record.kind.fields
                if field.link
                for reference in links(record, field.key)
            ]
    return list(found.values())


def _warn_of_missing_hooks(store: Store, folders: list[Path]) -> None:
    """A host finds agents and commands in the folders above a worktree, but not hooks."""

    def hooked(root: Path) -> set[str]:
        space = Workspace(project_scope(root))
        return {host.name for host in all_hosts() if runs_hooks(space, host, shared_only=True)}

    expected = hooked(store.repository.root) if folders else set()
    if any(expected - hooked(folder) for folder in folders):
        store.warn(
            "the hooks of `tc install` are not committed, so an agent in a new worktree has no "
            "guard and no brief; commit them and merge that into each worktree"
        )


def _start(store: Store, stream: StreamState, target: str) -> Launch:
    name = worktrees.place_name(store.records.get(STREAM, stream.id))
    branch = worktrees.branch_of(name)
    folder = stream.worktree or str(worktrees.add(store, name, new_branch=not stream.branch))
    if not stream.branch:
        with store.batch():
            store.local.collection(TARGETS).put(branch, target)
    prompt = f"/copilot-continue {name if name == stream.name else stream.id}"
    launch = portability.in_folder(folder, [default_host().program, prompt])
    return Launch(stream.id, stream.name, branch, folder, not stream.worktree, launch)
