"""Learned patterns as context for a model."""

from copilot_git.hooks.place import Place
from copilot_git.store.patience import Busy

_TOKENS = 1000


def skill_context(place: Place, name: str) -> str:
    """A host may put a slash, a plugin or a folder before the name."""
    return learned_context(place, f"skill:{name.lstrip('/').rpartition(':')[2]}")


def learned_context(place: Place, *targets: str) -> str:
    """Nothing if these targets have learned nothing, or the store is busy."""
    if not (place.has_patterns or place.has_pending_rules):
        return ""
    from copilot_git.brief.budget import fit
    from copilot_git.brief.memory_sections import how_to_use, patterns, pending_section

    try:
        with place.open_store() as store:
            learned, own = patterns(store, targets), pending_section(store, targets)
            return fit([learned, own], [], _TOKENS, how_to_use(store, learned, own)).text
    except Busy:
        return ""
