"""The one matcher: what a piece of work has in common with each skill."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from copilot_git.skills.discovery import discover
from copilot_git.skills.relevance import Relevance, as_the_skill_spells, relevance
from copilot_git.skills.roots import shown_path
from copilot_git.skills.skill import Skill
from copilot_git.skills.triggers import PathHit, Wording, path_hits
from copilot_git.store.store import Store

# A fit under this is what unrelated texts reach.
TELLING_FIT = 0.3

# The words of more paths than this would drown those of the text.
_FILES_READ_AS_TEXT = 5
_LONGEST_TEXT = 20_000


@dataclass(frozen=True)
class Signals:
    skill: Skill
    paths: list[PathHit]
    keywords: list[str]
    text: Relevance

    @property
    def reasons(self) -> list[str]:
        reasons = []
        if self.paths:
            more = f", and {len(self.paths) - 1} more" if self.paths[1:] else ""
            reasons.append(f"{self.paths[0].file} matches {self.paths[0].glob}{more}")
        if self.keywords:
            reasons.append(f"keywords: {', '.join(self.keywords)}")
        if self.text.fit >= TELLING_FIT or (self.text.fit and not reasons):
            named = Wording("\n".join(self.keywords))
            spelled = as_the_skill_spells(self.skill, self.text.terms)
            if words := [word for word in spelled if not named.holds(word)]:
                reasons.append(f"its text has: {', '.join(words)}")
            elif not self.keywords:
                reasons.append("close in meaning")
        return reasons


def signals(
    store: Store, text: str, files: Sequence[str], nearby: Sequence[str] = ()
) -> list[Signals]:
    """For each skill that may be loaded unasked, in order of precedence.

    The words of the paths count as text, since most skills declare no globs.
    """
    skills, text = discover(store), text[:_LONGEST_TEXT]
    paths = list(dict.fromkeys(_relative(store, file.strip()) for file in files if file.strip()))
    wording = Wording(text)
    keywords = {skill.name: list(filter(wording.holds, skill.trigger_keywords)) for skill in skills}
    words = " ".join([text, *map(_words_of, paths[:_FILES_READ_AS_TEXT])])
    fits = relevance(store, skills, words, keywords)
    return [
        Signals(
            skill,
            path_hits(skill.trigger_paths, list(dict.fromkeys([*paths, *nearby]))),
            keywords[skill.name],
            fits.get(skill.name, Relevance()),
        )
        for skill in skills
        if skill.automatic
    ]


def _relative(store: Store, file: str) -> str:
    if os.path.isabs(file):
        file = shown_path(store, os.path.realpath(file))
    return file.replace("\\", "/").removeprefix("./")


def _words_of(path: str) -> str:
    # Outside the repository, the folders above a file say nothing of the work.
    return re.sub(r"[/._-]", " ", os.path.basename(path) if os.path.isabs(path) else path)
