"""Makes citations of the code as it is now: new ones, and renewed ones."""

import re
import shlex
from collections.abc import Sequence
from itertools import islice

from copilot_git.errors import Invalid, NotFound
from copilot_git.git import index
from copilot_git.memory.citations import Citation, Lines, citations, place
from copilot_git.memory.code_text import CodeText, words_in
from copilot_git.memory.line_finder import LineFinder
from copilot_git.memory.staleness import CURRENT, GONE, Staleness
from copilot_git.memory.typed_paths import repository_place
from copilot_git.memory.working_files import LARGEST_FILE, WorkingFiles
from copilot_git.phrasing import counted
from copilot_git.store.places import GLOBAL, TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store

_LONGEST_WORD, _WORDS_TRIED = 40, 3
# Each of these is read whenever the lines have left their place.
_MOST_FILES_WITH_WORD = 200
_TOO_LARGE = f"it is over {LARGEST_FILE // 2**20} MB"


def cite(store: Store, given: str) -> Citation:
    """`given` is PATH, PATH:LINE or PATH:FIRST-LAST. The file need not be committed."""
    return cite_place(store, *repository_place(store, given))


def cite_place(store: Store, path: str, lines: Lines | None) -> Citation:
    files, refusal = WorkingFiles(store.repository), f"cannot cite '{place(path, lines)}'"
    if path and store.scope == GLOBAL:
        if lines:
            store.warn(f"a global memory is about {path} in any repository, so it cites no lines")
        return Citation(path, None)
    if path and not files.exists(path):
        raise NotFound(f"{refusal}: there is no such file; check the path")
    if files.is_too_large(path):
        raise Invalid(f"{refusal}: {_TOO_LARGE}; cite its folder, or name it in the text")
    blob = files.blob_to_cite(path) if files.is_file(path) else None
    if blob is None or "\\" in path:
        raise Invalid(f"{refusal}: it is not an ordinary, readable file; name one")
    is_ignored = bool(index.ignored(files.root, [path]))
    if is_ignored and store.scope == TEAM:
        store.warn(f"git ignores {path}, so this memory will be stale in every other clone")
    cited = Citation(path, blob)
    return _narrowed(store, cited, lines, is_ignored=is_ignored) if lines else cited


def _narrowed(store: Store, file: Citation, lines: Lines, *, is_ignored: bool) -> Citation:
    path, refusal = file.path, f"cannot cite '{place(file.path, lines)}'"
    finder = LineFinder(WorkingFiles(store.repository))
    text = finder.text(path)
    if text is None:
        raise Invalid(f"{refusal}: it is not UTF-8 text, so it has no lines; cite the whole file")
    if lines.last > len(text):
        raise Invalid(f"{refusal}: the file has {counted(len(text), 'line')}; check the numbers")
    filled = text.trimmed(lines)
    if filled is None:
        raise Invalid(f"{refusal}: nothing is written there; check the numbers")
    fingerprint = text.fingerprint(filled)
    for twin in islice(text.find(fingerprint, filled), 1, 2):
        store.warn(
            f"{place(path, twin)} has the same text as {place(path, filled)}, so a change to "
            "only one of them goes unseen; cite more lines"
        )
    cited = file._replace(lines=filled, fingerprint=fingerprint)
    # No word of an ignored file, such as .env, is copied into a memory.
    for word in () if is_ignored else _longest_words(store, text, filled):
        followed = cited._replace(fingerprint=fingerprint._replace(word=word))
        others = [each for each in finder.candidates([followed]) if each != path]
        if len(others) <= _MOST_FILES_WITH_WORD:
            # A copy that is there already would be taken for a move when these lines change.
            return cited if next(finder.matches(others, [followed]), None) else followed
    return cited


def renewed(store: Store, memory: Record) -> list[Citation]:
    """The memory's citations as the code is now, less those that are gone."""
    staleness = Staleness(store, [memory])
    files, kept = staleness.files, []
    for old in citations(memory):
        now = staleness.standing(old)
        if now.state == GONE:
            store.warn(f"{now.path} is gone, so {memory.id} no longer cites it")
        elif files.is_too_large(now.path) and now.state != CURRENT:
            store.warn(f"{memory.id} now holds while {now.path} exists, since {_TOO_LARGE}")
            kept.append(Citation(now.path, None))
        elif not files.is_file(now.path) or (now.state == CURRENT and old.blob and not old.lines):
            kept.append(old._replace(path=now.path, blob=files.hidden.get(now.path, old.blob)))
        else:
            lines = _lines_now(staleness, old)
            if old.lines and not lines:
                store.warn(
                    f"what became of {place(old.path, old.lines)} is not known, so {memory.id} now "
                    f"cites the whole file; to narrow it: tc memory update {memory.id} "
                    f"--cite {shlex.quote(now.path)}:FIRST-LAST"
                )
            kept.append(cite_place(store, now.path, lines))
    return kept


def combined(store: Store, old: Sequence[Citation], new: Sequence[Citation]) -> list[Citation]:
    """The new replace the old of the same file, but for other lines of it that still hold."""
    finder, blobs = LineFinder(WorkingFiles(store.repository)), {c.path: c.blob for c in new}
    kept = []
    for each in old:
        if each.path not in blobs:
            kept.append(each)
        elif blobs[each.path] and (lines := finder.in_file(each, each.path)):
            kept.append(each._replace(blob=blobs[each.path], lines=lines))
    return list({(each.path, each.lines): each for each in (*kept, *new)}.values())


def _lines_now(staleness: Staleness, cited: Citation) -> Lines | None:
    from copilot_git.memory.cited_code import lines_now

    if not cited.lines:
        return None
    lines = lines_now(staleness, cited)
    text = staleness.finder.text(staleness.standing(cited).path)
    return text.trimmed(lines) if text and lines else None


def _longest_words(store: Store, text: CodeText, lines: Lines) -> list[str]:
    """These are likely to be names, which few files have. None is part of a secret."""
    written = "\n".join(text.shown(lines))
    masked = store.settings.guard.mask(written)
    words = words_in(written.encode()) & words_in(masked.encode())
    names = (each for each in words if len(each) <= _LONGEST_WORD and re.match(r"\D", each))
    return sorted(sorted(names), key=len, reverse=True)[:_WORDS_TRIED]
