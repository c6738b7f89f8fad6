"""Matches what a skill declares, its globs, keywords and stack, against files and text."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from copilot_git.skills.skill import Skill
from copilot_git.text.phrases import Phrase, Phrases
from copilot_git.text.terms import (
    find_words,
    is_stop_word,
    is_unspaced,
    without_accents,
    word_terms,
)

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MAX_ALTERNATIVES = 64
# Each further wildcard multiplies the time that a failing match can take.
_MAX_WILDCARDS = 6
# How much a match says, for globs like `conftest.py`, `api/**`, `*.py` and `**/*`.
NAMED, FOLDER, EXTENSION, ANYTHING = 0.7, 0.55, 0.45, 0.1
# The names that a skill may give to each stack, beside its own.
_OTHER_NAMES = {
    "ios": ("swift", "swiftui", "uikit", "xcode"),
    "android": ("kotlin", "jetpack"),
    "flutter": ("dart",),
    "node": ("nodejs", "node.js", "javascript", "typescript"),
    "python": ("django", "flask", "fastapi", "pytest"),
    "go": ("golang",),
    "ruby": ("rails",),
    "php": ("laravel",),
    "java": ("junit", "spring boot"),
    "dotnet": ("c#", "csharp"),
}
# Too ordinary to be taken for a stack in a sentence.
_ORDINARY_WORDS = ("go", "node", "swift", "web")


class PathHit(NamedTuple):
    strength: float
    glob: str
    file: str


def path_hits(globs: Sequence[str], files: Sequence[str]) -> list[PathHit]:
    """Each matched file with its most telling glob, best first. `!GLOB` leaves files out."""
    if not globs or not files:
        return []
    patterns = [each for glob in globs for each in islice(_expanded(glob), _MAX_ALTERNATIVES)]
    excluding = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    including = sorted((p for p in patterns if not p.startswith("!")), key=_strength, reverse=True)
    hits = []
    for file in files:
        glob = next((pattern for pattern in including if _matches(pattern, file)), None)
        if glob and not any(_matches(pattern, file) for pattern in excluding):
            hits.append(PathHit(_strength(glob), glob, file))
    return sorted(hits, key=lambda hit: -hit.strength)


def _expanded(glob: str) -> Iterator[str]:
    found = _BRACES.search(glob) if glob.count("{") <= _MAX_WILDCARDS else None
    if not found:
        yield glob
        return
    for choice in found[1].split(","):
        yield from _expanded(glob[: found.start()] + choice.strip() + glob[found.end() :])


def _strength(glob: str) -> float:
    if not re.search(r"\w", glob):
        return ANYTHING
    if re.fullmatch(r"[*/]+\.\w+|(src|lib|app)/[*/]*(\.\w+)?", glob):
        return EXTENSION
    return FOLDER if glob.endswith(("/", "/*", "/**")) else NAMED


def _matches(glob: str, file: str) -> bool:
    file = file.lower()
    # Compiling a glob is slow, so first check that the path has each of its words.
    if "[" not in glob and not all(word in file for word in re.findall(r"\w+", glob.lower())):
        return False
    pattern = _compiled(glob.lower())
    return bool(pattern and pattern.search(file))


@lru_cache(maxsize=1024)
def _compiled(glob: str) -> re.Pattern[str] | None:
    """A glob matches at any depth, unless it starts with a slash."""
    from pathspec import GitIgnoreSpec

    if len(re.findall(r"\*+", glob)) > _MAX_WILDCARDS:
        return None
    glob = glob.replace("\\", "/").removeprefix("./")
    try:
        spec = GitIgnoreSpec.from_lines([glob if glob.startswith(("/", "**/")) else f"**/{glob}"])
    except (ValueError, re.error):
        return None
    return next((getattr(pattern, "regex", None) for pattern in spec.patterns), None)


class Wording:
    """A text, in which a word or phrase is found in any case or inflection."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._folded = without_accents(text).casefold()

    @cached_property
    def _spellings(self) -> list[Phrase]:
        return _spellings(self._text)

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset().union(*self._spellings)

    def holds(self, phrase: str) -> bool:
        # Stemming is slow and keeps a word's first two letters, so look for those first.
        start = phrase[:2].lower()
        if start.isascii() and start.isalpha() and start not in self._folded:
            return False
        words = [match[0] for match in find_words(phrase)]
        if all(map(is_stop_word, words)):
            return False
        if any(map(is_unspaced, words)):
            return without_accents(phrase).casefold() in self._folded
        # Going through a long text for each keyword is slow, and most have a stem that it lacks.
        possible = [each for each in _spellings(phrase) if self._stems.issuperset(each)]
        wanted = Phrases(dict.fromkeys(possible))
        return bool(possible) and any(wanted.first(spelling) for spelling in self._spellings)


def _spellings(text: str) -> list[Phrase]:
    """Its stems twice: with `unit-tests` as one word, and as two. `C++` is whole in both."""
    whole: list[str] = []
    in_parts: list[str] = []
    for match in find_words(text):
        terms = word_terms(match[0])
        whole += terms[:1]
        in_parts += terms[:1] if match[0].endswith(("+", "#")) else terms[1:] or terms
    return [tuple(whole), tuple(in_parts)]


def stack_of(skill: Skill, stacks: list[str]) -> str | None:
    """The first of the stacks that the skill declares or, if it declares none, speaks of."""
    if not stacks:
        return None
    labels = skill.platforms or (skill.name, *skill.tags, *skill.trigger_keywords)
    labelled = Wording(" ".join(labels))
    described = Wording("" if skill.platforms else skill.description)
    for stack in stacks:
        key = stack.casefold()
        wider = [name for name, others in _OTHER_NAMES.items() if key in others]
        for name in (key, *_OTHER_NAMES.get(key, ()), *wider):
            if labelled.holds(name) or (name not in _ORDINARY_WORDS and described.holds(name)):
                return stack
    return None
