"""Knows a record that a merge, a formatter or a crash has damaged, though it still parses."""

import re
from collections.abc import Collection, Mapping

from copilot_git.markdown.conflicts import UNRESOLVED, conflict_line
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.fences import marked_lines
from copilot_git.markdown.header import Entry
from copilot_git.markdown.page import Page, line_at, unix_lines
from copilot_git.store.kinds import NOTE_KINDS, Kind

# Set on a record whose body shows conflict markers on purpose.
QUOTES_CONFLICT = "quotes_conflict"
CONFLICT = f"{UNRESOLVED}, or add `{QUOTES_CONFLICT}: true` if they are an example"

_REMEDY = "put the keys first, between two lines of ---, or restore the file with git"
_TOP = 4000
# What formatters make of the opening fence, or a code fence around it.
_RULE = r"(?:[_*-] ?|\\-){3,}|`{3,}\w*\s+---"


def check_sound(
    kind: Kind, path: str, page: Page, written: Collection[str], entries: Mapping[str, Entry]
) -> None:
    """Raises Unreadable. `written` is every key of the frontmatter, and `entries` the kind's."""
    name = path.rpartition("/")[2]
    if not page.text.strip():
        # An editor of notes makes an empty file for each link that is followed.
        is_note = kind in NOTE_KINDS and not name.startswith(f"{kind.prefix}-")
        cause = "the file is empty; write the record or delete the file"
        raise Unreadable(1, cause, severity="warning" if is_note else "error")
    if QUOTES_CONFLICT not in written and (line := conflict_line(page.rest)):
        raise Unreadable(body_line(page, line), CONFLICT)
    if "id" in entries:
        if re.search(r"\stitle: ", str(entries["id"].value)):
            raise Unreadable(entries["id"].line, "keys have run together; give each its own line")
        return
    top = unix_lines(page.rest[:_TOP])
    for own in re.finditer(r"(?m)^[^\w\n]*id: *['\"]?([\w.-]+)", top):
        if name.startswith(f"{own[1]}-") and (not written or kind.prefix in own[1]):
            line = body_line(page, line_at(top, own.start()))
            raise Unreadable(line, f"the frontmatter has become part of the text; {_REMEDY}")
    if not written:
        _check_plain_text(kind, name, page, top)


def body_line(page: Page, line: int) -> int:
    """A line of the text below the frontmatter, as a line of the file."""
    return line_at(page.text, len(page.text) - len(page.rest)) - 1 + line


def misplaced_frontmatter(kind: Kind, text: str) -> int | None:
    """The line of a fence, outside code, that one of the kind's keys follows."""
    if "---" not in text[:_TOP]:
        return None
    prose = "\n".join(line * is_prose for line, is_prose in marked_lines(unix_lines(text[:_TOP])))
    found = re.search(rf"(?m)^---[ \t]*\n\s*{_keys(kind)}:", prose)
    return line_at(prose, found.start()) if found else None


def _keys(kind: Kind) -> str:
    return f"(?:{'|'.join(field.key for field in kind.fields)})"


def _check_plain_text(kind: Kind, name: str, page: Page, top: str) -> None:
    if "\0" in top:
        raise Unreadable(1, "the file is not text; restore it with git, or delete it")
    if top.startswith("version https://git-lfs."):
        raise Unreadable(1, "the file is a Git LFS pointer; run `git lfs pull`")
    if re.match(rf"\s*(?:{_RULE})\s+(?:#+ )?{_keys(kind)}:", top):
        raise Unreadable(1, f"the frontmatter has become part of the text; {_REMEDY}")
    if kind not in NOTE_KINDS and (line := misplaced_frontmatter(kind, top)):
        raise Unreadable(body_line(page, line), f"there is text above the frontmatter; {_REMEDY}")
    # A person may name a file TASK-deploy-site.md, but hardly TASK-k7f3qa-site.md.
    if re.match(rf"{kind.prefix}-(?=[a-z0-9]{{6}}-)[a-z]+\d+[a-z]", name):
        raise Unreadable(1, "the frontmatter is gone; restore the file with git, or rename it")
