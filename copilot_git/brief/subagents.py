"""What a subagent is told as it starts."""

from copilot_git.brief.budget import Brief, fit
from copilot_git.brief.memory_sections import how_to_use, patterns, pending_section
from copilot_git.brief.pins import pins
from copilot_git.store.store import Store

_TOKENS = 1000


def subagent_brief(store: Store, agent: str) -> Brief:
    """The pins, then its own patterns and the project's. The text is empty if there are none."""
    learned = patterns(store, (f"agent:{agent}", "project"), with_ids=True)
    own = pending_section(store, (f"agent:{agent}", "project"))
    return fit([*pins(store), learned, own], [], _TOKENS, how_to_use(store, learned, own))
