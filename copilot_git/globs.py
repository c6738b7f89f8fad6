"""Globs as people write them for files: git's rules for ignoring, with `{a,b}` as well."""

import re
from collections.abc import Iterable
from functools import cache

_CHOICE = r"\{([^{}]*,[^{}]*)\}"
_MOST_CHOICES = 64


def is_glob(text: str) -> bool:
    """Brackets alone do not count: `app/[id].tsx` is a file."""
    return "*" in text or "?" in text or ("{" in text and re.search(_CHOICE, text) is not None)


def under(folder: str) -> str:
    """The glob for every file in a folder, or in the repository if `folder` is empty."""
    return f"{folder}/**".lstrip("/")


def matches(globs: Iterable[str], path: str) -> bool:
    return any(re.search(each, path) for glob in globs for each in expressions(glob))


@cache
def expressions(glob: str) -> tuple[str, ...]:
    """Regular expressions to search a path with. A hook caches them, as pathspec is slow to load.

    Brackets are read both ways, since `*.[ch]` is a choice and `app/[id]/**` is a folder.
    """
    from pathspec import GitIgnoreSpec

    plain = re.sub(r"^(?:\./)+", "/", glob.replace("\\", "/"))
    readings = {
        re.sub(special, r"\\\g<0>", each)
        for each in _spelled_out(plain)
        for special in (r"^[!#]", r"^[!#]|[\[\]]")
    }
    found = []
    for reading in sorted(readings):
        try:
            (pattern,) = GitIgnoreSpec.from_lines([reading]).patterns
        except (ValueError, re.error):
            continue
        if regex := getattr(pattern, "regex", None):
            found.append(regex.pattern)
    return tuple(found)


def specificity(glob: str) -> tuple[int, int]:
    """Higher for a glob that names more folders, and then for one that spells out more."""
    folders = re.split(r"[*?{]", glob)[0].strip("/").count("/") + (glob[:1] not in "*?{")
    return folders, len(re.sub(r"[*?/]|\{.*\}", "", glob))


def _spelled_out(glob: str) -> list[str]:
    pending, done = [glob], list[str]()
    while pending and len(done) < _MOST_CHOICES:
        text = pending.pop()
        if choice := re.search(_CHOICE, text):
            before, after = text[: choice.start()], text[choice.end() :]
            pending += [before + each.strip() + after for each in choice[1].split(",")]
        else:
            done.append(text)
    return done
