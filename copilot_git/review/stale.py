"""The memories that a change to the code leaves out of date."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from copilot_git.git.changes import blob_sizes
from copilot_git.git.run import LITERAL_PATHS, git, nul_split
from copilot_git.memory.citations import Citation, citations
from copilot_git.memory.staleness import CURRENT, Standing, stale_reason
from copilot_git.review.code_change import CodeChange
from copilot_git.review.secrets import Masker
from copilot_git.store.changes import noun_of
from copilot_git.store.kinds import MEMORY
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.successors import superseded


@dataclass(frozen=True)
class StaleMemory:
    id: str
    noun: str
    title: str
    path: str
    reason: str


class Effect(NamedTuple):
    """What a change does to one citation of a memory."""

    cited: Citation
    before: Standing
    after: Standing
    makes_stale: bool


def made_stale(records: Records, code: CodeChange, mask: Masker) -> list[StaleMemory]:
    """Leaves out a memory that was stale before, and one that has been superseded."""
    return [
        StaleMemory(memory.id, noun_of(memory), mask.title(memory), memory.path, reason)
        for memory, effects in touched_memories(records, code)
        if (reason := mask.text(reason_for(effects)))
    ]


def reason_for(effects: list[Effect]) -> str:
    """Empty if the change makes none of them stale."""
    return stale_reason(each.after for each in effects if each.makes_stale)


def touched_memories(records: Records, code: CodeChange) -> Iterator[tuple[Record, list[Effect]]]:
    """The memories in recall that cite a file which the change touches."""
    cited = [(each, citations(each)) for each in records.select(MEMORY)] if code.paths else []
    standings = code.effects({each for _, own in cited for each in own})
    replaced = superseded(records) if standings else {}
    unborn = _never_committed(code, standings)
    for memory, own in cited:
        effects = []
        for each in own if memory.path not in replaced else ():
            if each in standings:
                before, after = standings[each]
                is_news = after.state != CURRENT and (
                    before.state == CURRENT
                    or memory.path in code.changed
                    or (each in unborn and _is_newer(code, memory, before.path))
                )
                effects.append(Effect(each, before, after, is_news))
        if effects:
            yield memory, effects


def _never_committed(
    code: CodeChange, standings: dict[Citation, tuple[Standing, Standing]]
) -> set[Citation]:
    """Those of work that was cited and then changed again before its first commit."""
    stale = [c for c, pair in standings.items() if all(each.state != CURRENT for each in pair)]
    known = blob_sizes(code.root, [each.blob for each in stale if each.blob])
    return {each for each in stale if each.blob and each.blob not in known}


def _is_newer(code: CodeChange, memory: Record, path: str) -> bool:
    """Whether the memory came after the file's last commit, as `tc commit` can put it."""
    base = code.span.base
    if not (base and code.before.exists(memory.path)):
        return True
    options = ("-1", "--name-only", "-z", "--format=", "--no-show-signature", "--no-renames")
    last = git(code.root, "log", *options, base, "--", memory.path, path, env=LITERAL_PATHS)
    return nul_split(last) == [memory.path]
