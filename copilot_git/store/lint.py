"""Checks a whole store: what each file says, and how the files fit together."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from copilot_git.errors import Refused
from copilot_git.progress import Progress
from copilot_git.store import ids
from copilot_git.store.cycles import cycles
from copilot_git.store.kinds import EVENT, KINDS, STREAM, TASK, Kind
from copilot_git.store.parser import read_record
from copilot_git.store.record import Problem, Record
from copilot_git.store.records import Records, links
from copilot_git.store.settings import BadSettings, Settings
from copilot_git.store.store import Store


@dataclass(frozen=True)
class LintReport:
    """`problems` must be mended; `warnings` may be on purpose, like a link to another branch."""

    problems: list[Problem]
    warnings: list[Problem]


def lint_worktree(path: Path | str, progress: Progress | None = None) -> LintReport:
    """Reports settings that cannot be read as a problem, where other commands would stop."""
    try:
        with Store.open(path, progress=progress) as store:
            return lint(store.records, store.settings)
    except BadSettings as error:
        return LintReport([error.problem], [])


def lint(records: Records, settings: Settings) -> LintReport:
    found = list(settings.problems())
    if not any(problem.severity == "error" for problem in found):
        for kind in KINDS.values():
            every = list(records.select(kind))
            found += records.catalog.problems(kind)
            found += _duplicates(records, kind, every)
            found += _dangling_links(records, kind, every)
            if kind is TASK:
                found += _cycles(records, every, key="depends_on", noun="dependency")
                found += _cycles(records, every, key="parent", noun="parent")
    found.sort()
    return LintReport(
        [problem for problem in found if problem.severity == "error"],
        [problem for problem in found if problem.severity != "error"],
    )


def refusal(problems: list[Problem]) -> Refused:
    lines = (f"  {problem}" for problem in problems)
    return Refused("\n".join(["nothing was committed, because lint found:", *lines]))


def _at(records: Records, record: Record, key: str, message: str, severity: str) -> Problem:
    data = records.catalog.source.read(record.path) or b""
    entry = read_record(record.kind, record.path, data).entries.get(key)
    return Problem(record.path, entry.line if entry else 1, message, severity)


def _duplicates(records: Records, kind: Kind, every: list[Record]) -> Iterator[Problem]:
    sharing: defaultdict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in every:
        scope = ids.subject_of(record.path) + "/" if kind is EVENT else ""
        sharing["id", scope + record.key].append(record)
        if kind is STREAM:
            sharing["title", record.title.casefold()].append(record)
    for (key, _), group in sharing.items():
        for record in group if len(group) > 1 else ():
            other = next(each.path for each in group if each is not record)
            message = f"duplicate {key} {record[key]}, also in {other}; change it in one of them"
            yield _at(records, record, key, message, "error" if key == "id" else "warning")


def _dangling_links(records: Records, kind: Kind, every: list[Record]) -> Iterator[Problem]:
    for field in kind.fields:
        for record in every if field.link else ():
            for reference in links(record, field.key):
                if not records.find(KINDS[field.link], reference):
                    message = (
                        f"{field.key} names {reference}, which is not here; "
                        "merge the branch that has it, or remove the link"
                    )
                    yield _at(records, record, field.key, message, "warning")


def _cycles(records: Records, tasks: list[Record], key: str, noun: str) -> Iterator[Problem]:
    by_key = {task.key: task for task in tasks}
    graph = {task.key: [ids.key_of(TASK, each) for each in links(task, key)] for task in tasks}
    for cycle in cycles(graph):
        named = [by_key[each].id for each in cycle]
        shown = " -> ".join(named if len(named) <= 12 else [*named[:6], "…", *named[-5:]])
        for member, _ in pairwise(cycle):
            message = f"{noun} cycle: {shown}; remove one of these links"
            yield _at(records, by_key[member], key, message, "error")
