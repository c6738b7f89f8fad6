"""Checks a whole store: what each file says, and how the files fit together."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from copilot_git.errors import Refused
from copilot_git.git.conflicts import refuse_conflict
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.portability import is_link, walk
from copilot_git.progress import Progress
from copilot_git.store import ids
from copilot_git.store.check_faults import check_faults
from copilot_git.store.cycles import cycles
from copilot_git.store.doubts import invisible_text
from copilot_git.store.kinds import (
    EVENT,
    KINDS,
    MEMORY,
    SKILLS_FOLDER,
    STORE_FOLDER,
    STREAM,
    TASK,
    Kind,
    is_record_name,
)
from copilot_git.store.parser import read_record
from copilot_git.store.record import Problem, Record
from copilot_git.store.records import Records, links
from copilot_git.store.settings import CONFIG_PATH, BadSettings, Settings
from copilot_git.store.sources import Source, WorkTree
from copilot_git.store.store import Store
from copilot_git.store.visibility import is_old_task_data

# Notepad adds .txt, and a shell user may give no suffix at all.
_MISNAMED = re.compile(r"(?i)(?!readme|licen[cs]e)[^.#]([^.]*(?<!~)|.*\.(txt|mdx|mkd|ya?ml))")


@dataclass(frozen=True)
class LintReport:
    """`problems` must be mended; `warnings` may be on purpose, like a link to another branch."""

    problems: list[Problem]
    warnings: list[Problem]


def lint_worktree(path: Path | str, progress: Progress | None = None) -> LintReport:
    """Reports settings that cannot be read as a problem, where other commands would stop."""
    try:
        with Store.open(path, progress=progress) as store:
            report = lint(store.records, store.settings)
            if not any(problem.path == CONFIG_PATH for problem in report.problems):
                report.warnings.extend(_unusable_checks(store.records))
            return report
    except BadSettings as error:
        return LintReport([error.problem], [])


def lint(records: Records, settings: Settings) -> LintReport:
    found = list(settings.problems())
    if not any(problem.severity == "error" for problem in found):
        for kind in KINDS.values():
            every = list(records.select(kind))
            found += records.catalog.problems(kind) + records.catalog.remarks(kind)
            found += _duplicates(records, kind, every)
            found += _dangling_links(records, kind, every)
            if kind is TASK:
                found += _cycles(records, every, key="depends_on", noun="dependency")
                found += _cycles(records, every, key="parent", noun="parent")
        found += _skill_pages(records.catalog.source)
        if isinstance(records.catalog.source, WorkTree):
            found += _strays(records.catalog.source.root)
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


def _unusable_checks(records: Records) -> Iterator[Problem]:
    """Timing them starts a process, so the lint of a commit leaves this out."""
    for record, key, fault in check_faults(records):
        yield _at(records, record, key, f"the check is not enforced: {key} {fault}", "warning")


def _skill_pages(source: Source) -> Iterator[Problem]:
    """A host may load these itself, so nothing else stands between them and a model."""
    for path in source.signatures(SKILLS_FOLDER):
        try:
            text = decode(source.read(path) or b"")[0]
        except Unreadable:
            continue  # a link or an odd encoding, which the skill commands deal with
        yield from (Problem(path, *each, "warning") for each in invisible_text(text))
        try:
            refuse_conflict(source.root, path, text)
        except Unreadable as error:
            yield Problem(path, error.line, error.cause)


def _strays(root: Path) -> Iterator[Problem]:
    """Files that look meant as records, but that no command reads."""
    from difflib import get_close_matches

    folders = {kind.folder: kind for kind in KINDS.values()}
    spellings = {name: kind for kind in KINDS.values() for name in (kind.name, kind.folder)}
    store = root / STORE_FOLDER
    for place in sorted(store.glob("[!.]*")):
        path = f"{STORE_FOLDER}/{place.name}"
        if is_record_name(place.name):
            message = f"it is not read here; move it to a folder such as {MEMORY.path}/"
            yield Problem(path, 1, message, "warning")
        elif is_link(place) or not place.is_dir() or is_old_task_data(path):
            continue
        elif place.name in folders:
            for above, inner, names in walk(place):
                inner[:] = (name for name in inner if name[0] != ".")
                for name in filter(_MISNAMED.fullmatch, names):
                    file = Path(above, name).relative_to(root).as_posix()
                    yield Problem(file, 1, "it is not read; end its name with .md", "warning")
        elif like := get_close_matches(place.name.lower(), spellings, n=1, cutoff=0.8):
            kind = spellings[like[0]]
            # Where case does not count, `Tasks` is `tasks`.
            if not (root / kind.path).exists() or not place.samefile(root / kind.path):
                yield Problem(path, 1, f"this folder is not read; is it {kind.path}/?", "warning")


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
