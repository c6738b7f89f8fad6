"""Words what was recalled for a model: as data, each entry whole or with the way to the rest."""

from collections.abc import Sequence

from copilot_git.brief.frame import framed, inert, the_rest
from copilot_git.memory.marks import marks_text
from copilot_git.recall.recall import Recalled
from copilot_git.store.places import TEAM
from copilot_git.text.tokens import estimate_tokens, shortened

# The estimate errs high, so this is about 400 real ones.
_TOKENS = 460
_SHORTEST_TEXT, _HEADING_TOKENS = 25, 48


def context_of(found: Sequence[Recalled], heading: str) -> str:
    """Short entries leave their share of the room to the long ones."""
    if not found:
        return ""
    heading = inert(shortened(heading, _HEADING_TOKENS))
    room = _TOKENS - estimate_tokens(framed([heading]))
    lines = {}
    for done, entry in enumerate(sorted(found, key=lambda each: len(each.content))):
        lines[entry] = _line(entry, room // (len(found) - done))
        room -= estimate_tokens(lines[entry])
    return framed([heading, *(lines[entry] for entry in found)])


def around(entry: Recalled) -> tuple[str, str]:
    """What stands before its text, and the marks after it."""
    kind = entry.type if entry.scope == TEAM else f"{entry.type}, {entry.scope}"
    stale = inert(entry.stale_reason)
    marks = f" {inert(marks_text(entry.review, entry.contradicts, stale))}".rstrip()
    return inert(f"- {entry.id} ({kind})"), marks


def _line(entry: Recalled, tokens: int) -> str:
    before, marks = around(entry)
    text = inert(entry.content[: 10 * _TOKENS])
    whole = f"{before} {text}{marks}"
    if estimate_tokens(whole) <= tokens and len(entry.content) <= 10 * _TOKENS:
        return whole
    rest = " " + the_rest(f"tc show {inert(entry.id)}")
    room = max(tokens - estimate_tokens(before + rest + marks), _SHORTEST_TEXT)
    cut = shortened(text, room)
    return whole if cut == inert(entry.content) else f"{before} {cut}{rest}{marks}"
