"""The checks that learned patterns carry, as the work tree or a commit has them.

The agent hook asks before every tool call, so they are cached in a form that needs no parser.
"""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from copilot_git.files import read_checked, write_checked
from copilot_git.git.repository import Repository
from copilot_git.guard.file_text import text_to_scan
from copilot_git.markdown.encoding import Unreadable
from copilot_git.store import places
from copilot_git.store.kinds import FORBID_COMMAND, FORBIDS, PATTERN, is_page
from copilot_git.store.settings import CONFIG_PATH
from copilot_git.store.sources import UNSETTLED, WorkTree

# Change this name when what it holds changes.
_CACHE = "checks-1"
# The shell takes these out of a word before it runs it.
_QUOTING = dict.fromkeys(map(ord, "'\"\\"))


class Check(NamedTuple):
    """`id`, `path` and `rule` are its pattern's. `scope` is None if it holds for every file.

    A match holds one text of each list in `needs`, so most texts are cleared without `regex`.
    """

    id: str
    path: str
    rule: str
    on_commands: bool
    regex: str
    needs: list[list[str]]
    scope: list[str] | None
    warn: bool

    def covers(self, path: str) -> bool:
        return self.scope is None or any(re.search(each, path) for each in self.scope)

    def may_match(self, folded: str) -> bool:
        """`folded` is in case-folded form; a script, as `unquoted` gives it."""
        for choices in self.needs:
            for text in choices:
                if text in folded:
                    break
            else:
                return False
        return True


def unquoted(script: str) -> str:
    return script.replace("\\\n", "").translate(_QUOTING).casefold()


def checks_of(id: str, path: str, rule: str, values: Mapping[str, Any]) -> list[Check]:
    """From a pattern's fields. One that is invalid is left out, and `lint` names it."""
    from copilot_git import globs
    from copilot_git.guard.regexes import needed_texts, syntax_fault
    from copilot_git.store.check_faults import glob_fault

    applies_to, found = values["applies_to"], list[Check]()
    if glob_fault(applies_to):
        return found
    scope = (
        [each for glob in applies_to for each in globs.expressions(glob)] if applies_to else None
    )
    warn = bool(values["warn"])
    for key in FORBIDS:
        if (regex := values[key]) and not syntax_fault(regex):
            needs, on_commands = needed_texts(regex), key == FORBID_COMMAND
            needs = _words(needs) if on_commands else needs
            found.append(Check(id, path, rule, on_commands, regex, needs, scope, warn))
    return found


def _words(needs: list[list[str]]) -> list[list[str]]:
    """A script may put any space between a command's words, so each is looked for alone."""
    words: list[list[str]] = []
    for choices in needs:
        split = [unquoted(text).split() for text in choices]
        if len(split) == 1:
            words += ([word] for word in split[0])
        elif all(split):
            words.append([max(each, key=len) for each in split])
    return words


def local_checks(holder: Repository) -> list[Check]:
    """Those of the work tree that holds the store. One counts as soon as it is saved."""
    tree = WorkTree(holder.root)
    signatures = tree.signatures(PATTERN.path)
    if not signatures:
        is_sparse = (holder.git_dir / "info" / "sparse-checkout").exists()
        is_hidden = is_sparse and not os.path.lexists(holder.root / CONFIG_PATH)
        return checks_at(holder.root, holder.find_commit("HEAD")) if is_hidden else []
    file = places.cache_folder(holder) / _CACHE
    cached, current = json.loads(read_checked(file) or "{}"), {}
    for path, signature in sorted(signatures.items()):
        if signature != UNSETTLED and path in cached and cached[path][0] == signature:
            current[path] = cached[path]
            continue
        try:
            current[path] = [signature, _checks_in(path, tree.read(path))]
        except Unreadable:
            current[path] = [signature, []]
    if current != cached:
        write_checked(file, json.dumps(current).encode())
    return [Check(*row) for _, rows in current.values() for row in rows]


def checks_at(folder: Path, commit: str | None) -> list[Check]:
    if not commit:
        return []
    from copilot_git.git.filters import read_files
    from copilot_git.git.run import tree_entries

    entries = tree_entries(folder, "-r", "--full-tree", commit, PATTERN.path)
    paths = [path for path in entries if is_page(path) and "\n" not in path]
    contents = read_files(folder, [(commit, path) for path in paths])
    return [each for pair in zip(paths, contents, strict=True) for each in _checks_in(*pair)]


def _checks_in(path: str, data: bytes | None) -> list[Check]:
    if not data or "forbid" not in (text_to_scan(data) or "").lower():
        return []
    from copilot_git.store.parser import read_record

    try:
        record = read_record(PATTERN, path, data).record
    except Unreadable:
        return []
    return checks_of(record.id, path, " ".join(record.whole_text.split()), record.fields)
