"""Scans the blobs that changes add. A patch would omit files with the `-diff` attribute."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.enforce.checks import Check, checks_at
from copilot_git.enforce.settings import base_guard
from copilot_git.errors import Invalid, NotFound
from copilot_git.git import changes
from copilot_git.git.changes import FileChange, blob_sizes
from copilot_git.git.repository import empty_tree, find_commit
from copilot_git.git.run import git, read_objects
from copilot_git.guard import Finding, Guard, Report
from copilot_git.guard.file_text import text_to_scan
from copilot_git.guard.inspection import Inspection

if TYPE_CHECKING:
    from copilot_git.enforce.violations import Revised

_BATCH_BYTES = 32 * 2**20

_Version = tuple[str, str]  # a path and its blob


def scan_changes(folder: Path, guard: Guard, changes: Mapping[str, Sequence[FileChange]]) -> Report:
    """`changes` maps a commit id to its changed files; the key "" stands for the index."""
    added = [
        (commit, change, (change.path, change.after.blob))
        for commit, listed in changes.items()
        for change in listed
        if change.after and change.after.is_regular
    ]
    inspected = _inspect(folder, guard, [version for _, _, version in added])
    flagged = [each for each in added if not inspected[each[2]].is_clean]

    # A move shows as a deletion and an addition. What the deleted file held is not a new finding.
    @cache
    def deleted(commit: str) -> list[_Version]:
        return [old for each in changes[commit] if not each.after for old in _old_versions(each)]

    earlier = [old for _, change, _ in flagged for old in _old_versions(change)]
    earlier += [old for commit in {each[0] for each in flagged} for old in deleted(commit)]
    known = _inspect(folder, guard, [old for old in earlier if old not in inspected]) | inspected
    findings: list[Finding] = []
    for commit, change, version in flagged:
        before = (known[old] for old in [*_old_versions(change), *deleted(commit)])
        findings += (in_commit(each, commit) for each in inspected[version].report(before).findings)
    skipped = (each for inspection in inspected.values() for each in inspection.skipped)
    return Report(findings, list(dict.fromkeys(skipped)))


def in_commit(finding: Finding, commit: str) -> Finding:
    if not commit:
        return finding
    place = "Added in" if finding.path else "In the message of"
    return finding._replace(message=f"{finding.message} {place} commit {commit[:10]}.")


def _old_versions(change: FileChange) -> list[_Version]:
    return [(change.path, blob) for blob in change.before]


def _inspect(folder: Path, guard: Guard, versions: list[_Version]) -> dict[_Version, Inspection]:
    sizes = blob_sizes(folder, [blob for _, blob in versions])
    inspected: dict[_Version, Inspection] = {}
    readable = []
    for path, blob in dict.fromkeys(versions):
        if blob not in sizes:
            reason = "git does not have its content; run `git fetch`"
            inspected[path, blob] = guard.inspect_unread(path, reason)
        elif sizes[blob] > guard.max_file_bytes:
            inspected[path, blob] = guard.inspect_unread(path)
        else:
            readable.append((path, blob))
    for batch in _batches(readable, sizes):
        contents = read_objects(folder, [blob for _, blob in batch])
        for (path, blob), data in zip(batch, contents, strict=True):
            inspected[path, blob] = guard.inspect(path, data or b"")
    return inspected


def scan_added_lines(
    folder: Path,
    guard: Guard,
    checks: Sequence[Check],
    listed: Sequence[FileChange],
    prefix: str = "",
) -> Report:
    """Under learned checks. `prefix` is the path of a submodule in the store's repository."""
    if not checks:
        return Report()
    from copilot_git.enforce.violations import violations

    placed = [change._replace(path=prefix + change.path) for change in listed]
    return violations(checks, revised_files(folder, guard, checks, {"": placed})).report(guard)


def revised_files(
    folder: Path, guard: Guard, checks: Sequence[Check], changes: Mapping[str, Sequence[FileChange]]
) -> Iterator["Revised"]:
    """The changed files that a check covers. One with a version too large to scan is left out."""
    from copilot_git.enforce.violations import Revised

    files = [
        (commit, each.path, [each.after.blob] if each.after else [], each.before)
        for commit, listed in changes.items()
        for each in listed
        if (not each.after or each.after.is_regular) and any(c.covers(each.path) for c in checks)
    ]
    sizes = blob_sizes(folder, [blob for _, _, new, old in files for blob in (*new, *old)])
    small = {blob for blob, size in sizes.items() if size <= guard.max_file_bytes}
    files = [each for each in files if small.issuperset([*each[2], *each[3]])]
    versions = [(path, blob) for _, path, new, old in files for blob in (*new, *old)]
    texts = (
        text_to_scan(data or b"") or ""
        for batch in _batches(versions, sizes)
        for data in read_objects(folder, [blob for _, blob in batch])
    )
    for commit, path, new, old in files:
        after = "".join(islice(texts, len(new)))
        yield Revised(path, after, list(islice(texts, len(old))), commit)


def _batches(versions: list[_Version], sizes: Mapping[str, int]) -> Iterator[list[_Version]]:
    """Groups the blobs by total size, so that a large push is never in memory at once."""
    start = total = 0
    for end, (_, blob) in enumerate(versions, 1):
        total += sizes[blob]
        if total > _BATCH_BYTES or end == len(versions):
            yield versions[start:end]
            start, total = end, 0


def scan_range(
    folder: Path, span: str, warn: Callable[[str], None], settings_from: str | None = None
) -> Report:
    """The commits of B that A lacks, for `A..B` or `A...B`, under A's settings."""
    ends = re.split(r"\.{2,3}", span)
    if len(ends) != 2 or not any(ends):
        raise Invalid(f"'{span}' is not a range; write BASE..TIP, such as origin/main..HEAD")
    # CI names the base of a new branch with an id of zeros.
    is_first_push = len(ends[0]) >= 40 and changes.is_null(ends[0])
    base = None if is_first_push else _commit(folder, ends[0] or "HEAD")
    tip = _commit(folder, ends[1] or "HEAD")
    trusted = _commit(folder, settings_from) if settings_from else base
    guard = base_guard(folder, trusted, [tip], warn)
    commits = changes.new_commits(folder, [tip], [base] if base else [])
    shallow = folder / git(folder, "rev-parse", "--git-path", "shallow")
    if shallow.is_file() and not set(shallow.read_text().split()).isdisjoint(commits):
        warn("this shallow clone lacks part of the range; run `git fetch --unshallow` to scan it")
    report = scan_commits(folder, guard, commits)
    if commits and (checks := checks_at(folder, trusted)):
        # Unlike a secret, a forbidden line does no harm in history, so only the outcome counts.
        fork = git(folder, "merge-base", base, tip, ok=(0, 1)) if base else ""
        listed = changes.between(folder, fork or base or empty_tree(folder), tip)
        report = report.joined(scan_added_lines(folder, guard, checks, listed))
    return report


def scan_commits(folder: Path, guard: Guard, commits: Sequence[str]) -> Report:
    """What each commit adds, and its message."""
    if not commits:
        return Report()
    files = scan_changes(folder, guard, changes.commit_changes(folder, commits))
    in_messages = [
        in_commit(finding, commit)
        for commit, message in changes.commit_messages(folder, commits).items()
        for finding in guard.scan_text(message)
    ]
    return Report([*files.findings, *in_messages], files.skipped)


def _commit(folder: Path, revision: str) -> str:
    if found := find_commit(folder, revision):
        return found
    raise NotFound(f"'{revision}' is not a commit here; check the name, or fetch it first")
