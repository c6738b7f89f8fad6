"""Tries a proposed check on the project's files and recent commits, before anyone accepts it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from copilot_git.enforce.blobs import revised_files
from copilot_git.enforce.checks import Check, checks_of
from copilot_git.enforce.violations import Revised, Subject, violations
from copilot_git.errors import Invalid
from copilot_git.git import changes, index
from copilot_git.git.run import git
from copilot_git.guard.file_text import text_to_scan
from copilot_git.guard.regexes import TOO_SLOW, faults
from copilot_git.markdown.encoding import Unreadable
from copilot_git.phrasing import clipped
from copilot_git.reflect.changes import Change
from copilot_git.results import CamelCase
from copilot_git.store.check_faults import glob_fault
from copilot_git.store.kinds import FORBIDS
from copilot_git.store.store import Store

_RECENT_COMMITS, _EXAMPLES, _SHOWN_CHARACTERS = 50, 5, 100


@dataclass(frozen=True)
class HitCommit:
    commit: str
    subject: str


@dataclass(frozen=True)
class Trial(CamelCase):
    """The `lines` of today's tree that match, and the `commits` that would have been stopped."""

    lines: int
    files: int
    examples: list[str]
    commits: list[HitCommit]
    commits_tried: int


def try_check(store: Store, change: Change) -> Trial | None:
    """None for a rule that has no check. Raises Invalid for a check that the guard cannot use."""
    regexes = {key: regex for key in FORBIDS if (regex := getattr(change, key))}
    if not regexes:
        return None
    guard, root = store.settings.guard, store.repository.root
    found = faults(list(regexes.values()))
    for key, regex in regexes.items():
        if guard.mask(regex) != regex:
            raise Invalid(f"{_option(key)} holds a secret; describe its shape instead")
        if regex in found:
            raise Invalid(f"{_option(key)} {found[regex]}")
    if fault := glob_fault(change.applies_to):
        raise Invalid(f"--for {fault}")
    checks = checks_of(change.id, "", change.text, vars(change))
    today = _hits(checks, _tree(store, checks))
    head = store.repository.find_commit("HEAD")
    recent = (
        git(root, "rev-list", "--no-merges", f"-{_RECENT_COMMITS}", head).split() if head else []
    )
    past = revised_files(root, guard, checks, changes.commit_changes(root, recent))
    hit = {each.commit for each in _hits(checks, past)}
    messages = changes.commit_messages(root, [each for each in recent if each in hit])

    def shown(text: str) -> str:
        return clipped(guard.mask(text).strip().partition("\n")[0], _SHOWN_CHARACTERS)

    return Trial(
        lines=len(today),
        files=len({each.path for each in today}),
        examples=[f"{each.path}:{each.line}: {shown(each.text)}" for each in today[:_EXAMPLES]],
        commits=[HitCommit(commit[:10], shown(message)) for commit, message in messages.items()],
        commits_tried=len(recent),
    )


def _option(key: str) -> str:
    return "--" + key.replace("_", "-")


def _hits(checks: Sequence[Check], files: Iterator[Revised]) -> list[Subject]:
    tried = violations(checks, files)
    if tried.unusable:
        raise Invalid(f"on this project's files, the check {TOO_SLOW}, or narrow it with --for")
    hits = (each for _, each in tried.found if not each.has_allowing_comment)
    return list({(each.commit, each.path, each.line): each for each in hits}.values())


def _tree(store: Store, checks: Sequence[Check]) -> Iterator[Revised]:
    limit = store.settings.guard.max_file_bytes
    for path in dict.fromkeys(index.tracked_and_untracked(store.repository.root)):
        try:
            data = store.tree.read(path, limit) if checks[0].covers(path) else None
        except Unreadable:
            continue  # a link or a submodule
        if data and len(data) <= limit and (text := text_to_scan(data)):
            yield Revised(path, text)
