"""What stale code was when it was cited, and what it has become, where git still has the text."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import unified_diff
from itertools import islice
from pathlib import Path

from copilot_git.git.changes import small_blobs
from copilot_git.git.run import LITERAL_PATHS, git
from copilot_git.memory.citations import Citation, Lines, citations
from copilot_git.memory.cited_file import CitedFile
from copilot_git.memory.code_text import CodeText, code_text, lines_in
from copilot_git.memory.staleness import CHANGED, CURRENT, Staleness
from copilot_git.memory.working_files import LARGEST_FILE
from copilot_git.phrasing import clipped, counted
from copilot_git.store.record import Record
from copilot_git.store.store import Store

_MOST_VERSIONS = 30
_MOST_DIFF_LINES, _LONGEST_LINE, _CONTEXT = 40, 200, 2
_MOST_COMPARED = 20_000


def with_diffs(store: Store, memory: Record) -> list[CitedFile]:
    """Its cited files. A stale one has its diff, and the lines that the cited ones have become."""
    staleness = Staleness(store, [memory])
    return [_with_diff(store, staleness, each) for each in citations(memory)]


def lines_now(staleness: Staleness, cited: Citation) -> Lines | None:
    """Where the cited lines are, changed or not. None for a whole file, or if it is not known."""
    now = staleness.standing(cited)
    if now.state == CURRENT:
        return now.lines
    text = staleness.finder.text(now.path) if now.state == CHANGED else None
    return changed_lines(staleness.files.root, cited, text)


def changed_lines(root: Path, cited: Citation, text: CodeText | None) -> Lines | None:
    """What the cited lines have become in a file that no longer has them as they were."""
    if not (text and cited.fingerprint and (earlier := _as_cited(root, cited))):
        return None
    old, lines = earlier
    return lines and text.successor_of(old, lines, is_block=cited.fingerprint.is_block)


def _with_diff(store: Store, staleness: Staleness, cited: Citation) -> CitedFile:
    now, files = staleness.standing(cited), staleness.files
    shown = now.shown(cited)
    if now.state == CURRENT or not cited.is_inside or not (now.state == CHANGED or cited.lines):
        return shown
    text = None
    if now.state == CHANGED:
        # A memory is a stranger's text, and must not be a way to read an ignored file.
        is_known = now.path in files.tracked or now.path in files.uncommitted
        if not (is_known and (text := staleness.finder.text(now.path))):
            return shown
    if not (earlier := _as_cited(files.root, cited)):
        return shown
    old, old_lines = earlier
    lines = None
    if text and old_lines and cited.fingerprint:
        lines = text.successor_of(old, old_lines, is_block=cited.fingerprint.is_block)
    after = text.shown(lines) if text and (lines or not old_lines) else []
    diff = _diff(store, now.path, old.shown(old_lines), after)
    return replace(now.became(lines).shown(cited), diff=diff or None)


def _diff(store: Store, path: str, *sides: list[str]) -> str:
    if max(map(len, sides)) > _MOST_COMPARED:
        return ""
    # Masked first, since a diff may show part of a key without the line that gives it away.
    before, after = (
        store.settings.guard.mask("\n".join(each), path).splitlines() for each in sides
    )
    changes = islice(unified_diff(before, after, n=_CONTEXT, lineterm=""), 3, None)
    lines = ["…" if each.startswith("@@") else clipped(each, _LONGEST_LINE) for each in changes]
    if (more := len(lines) - _MOST_DIFF_LINES) > 0:
        lines[_MOST_DIFF_LINES:] = [f"… and {counted(more, 'more line')}"]
    return "\n".join(lines)


def _as_cited(root: Path, cited: Citation) -> tuple[CodeText, Lines | None] | None:
    """A version of the file that has what was cited, and where."""
    for blob in _versions(root, cited):
        text = code_text(small_blobs(root, [blob], LARGEST_FILE).get(blob))
        if text and ((lines := lines_in(text, cited)) or not cited.fingerprint):
            return text, lines
    return None


def _versions(root: Path, cited: Citation) -> Iterator[str]:
    """The cited blob may never have been committed, and yet its lines were."""
    yield from filter(None, [cited.blob])
    if cited.fingerprint:
        options = ("--raw", "--no-abbrev", "--no-renames", "--no-follow", "--no-show-signature")
        arguments = (*options, "--format=", f"-{_MOST_VERSIONS}", "HEAD", "--", cited.path)
        listing = git(root, "log", *arguments, env=LITERAL_PATHS, ok=(0, 128))
        yield from (row.split()[3] for row in listing.split("\n") if row.startswith(":"))
