"""What a subagent is told as it starts."""

from copilot_git.brief.budget import Brief, fit
from copilot_git.brief.memory_sections import HOW_TO_READ, how_to_use, own_rules, patterns
from copilot_git.brief.pins import pins
from copilot_git.store.store import Store

_TOKENS = 1000


def subagent_brief(store: Store, agent: str) -> Brief:
    """The pins, then its own patterns and the project's. The text is empty if there are none."""
    pinned = pins(store)
    learned = patterns(store, (f"agent:{agent}", "project"), with_ids=True)
    own = own_rules(store, (f"agent:{agent}", "project"))
    notes = [HOW_TO_READ] * bool(pinned) + how_to_use(store, learned, own)
    return fit([*pinned, learned, own], [], _TOKENS, notes)
