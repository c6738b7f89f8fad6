"""Lists and searches the skills of every source."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from copilot_git.errors import Invalid
from copilot_git.skills.discovery import discover
from copilot_git.skills.remote.configured import KEY_VARIABLE, LIBRARY_VARIABLE, Remotes
from copilot_git.skills.remote.source import RemoteSkill, SourceFailed
from copilot_git.skills.roots import SKILL_FILE
from copilot_git.skills.skill import CACHE, LIBRARY, LOCAL_SOURCES, MARKETPLACE, TRUST, Skill
from copilot_git.skills.usage import uses
from copilot_git.store.store import Store

# What each value of a `source` filter stands for.
SOURCE_FILTERS = {
    "all": tuple(TRUST),
    "local": LOCAL_SOURCES,
    "private": (LIBRARY,),
    **{source: (source,) for source in TRUST},
}
_VARIABLES = {LIBRARY: LIBRARY_VARIABLE, MARKETPLACE: KEY_VARIABLE}


@dataclass(frozen=True)
class ListedSkill:
    name: str
    description: str
    source: str
    path: str | None
    trust: str
    author: str | None
    uses: int


@dataclass(frozen=True)
class SourceStatus:
    """`skills` is None for a source that is not set up, cannot be listed, or failed."""

    source: str
    trust: str
    configured: bool
    skills: int | None
    error: str | None = None


def list_skills(store: Store, source: str = "all") -> list[ListedSkill]:
    """By source, then by name. A name is shown once, with the source that `get` would use."""
    if source == MARKETPLACE:
        raise Invalid("the marketplace cannot be listed; use `tc skill search`")
    remotes = Remotes(store)
    wanted = _wanted(store, remotes, source)
    local = [skill for skill in discover(store) if skill.source in wanted]
    groups = [sorted(local, key=lambda skill: (LOCAL_SOURCES.index(skill.source), skill.name))]
    if CACHE in wanted:
        groups.append(_asked(store, CACHE, remotes.cache.everything))
    if remotes.library and LIBRARY in wanted:
        groups.append(_asked(store, LIBRARY, remotes.library.everything))
    return _listed(store, (skill for group in _without_repeats(groups) for skill in group))


def search_skills(
    store: Store, query: str, *, source: str = "all", limit: int = 10
) -> list[ListedSkill]:
    """In order of source, each source's best first. The sources share the limit evenly."""
    query = store.settings.guard.mask(query.strip())
    if not query:
        raise Invalid("the query is empty; give a word or two, or see `tc skill list`")
    remotes = Remotes(store)
    wanted = _wanted(store, remotes, source)
    groups = [_local_hits(store, query, wanted)]
    if CACHE in wanted:
        groups.append(_asked(store, CACHE, partial(_cached_hits, remotes, query)))
    for remote in remotes.sources:
        if remote.name in wanted and limit > 0:
            groups.append(_asked(store, remote.name, partial(remote.search, query, limit)))
    groups = _without_repeats([group[:limit] for group in groups])
    in_turns = [skill for turn in zip_longest(*groups) for skill in turn if skill][:limit]
    return _listed(store, (skill for group in groups for skill in group if skill in in_turns))


def source_statuses(store: Store) -> list[SourceStatus]:
    """Asks the library. The marketplace is not asked, as that would use up quota."""
    remotes, local = Remotes(store), [skill.source for skill in discover(store)]
    counts = {source: local.count(source) for source in LOCAL_SOURCES}
    counts[CACHE] = len(remotes.cache.everything())
    configured, errors = {*counts, *(remote.name for remote in remotes.sources)}, {}
    try:
        if remotes.library:
            counts[LIBRARY] = len(remotes.library.everything())
    except SourceFailed as error:
        errors[LIBRARY] = str(error)
    return [
        SourceStatus(source, trust, source in configured, counts.get(source), errors.get(source))
        for source, trust in TRUST.items()
    ]


def clear_cache(store: Store, name: str | None = None) -> int:
    """Forgets one fetched skill, or all, and says how many."""
    return Remotes(store).cache.clear(name)


def _wanted(store: Store, remotes: Remotes, source: str) -> Sequence[str]:
    if source not in SOURCE_FILTERS:
        raise Invalid(f"'{source}' is not a source; use one of {', '.join(SOURCE_FILTERS)}")
    first, *others = wanted = SOURCE_FILTERS[source]
    if not others and first in _VARIABLES and all(each.name != first for each in remotes.sources):
        store.warn(f"{first} is not set up; set {_VARIABLES[first]}")
    return wanted


def _local_hits(store: Store, query: str, wanted: Sequence[str]) -> list[Skill]:
    from copilot_git.skills.relevance import SkillCorpus, skill_index

    skills = {skill.name: skill for skill in discover(store) if skill.source in wanted}
    if not skills:
        return []
    everything = discover(store)
    hits = skill_index(store).search(SkillCorpus(everything), query, limit=len(everything))
    ranked = [hit.key for hit in hits if hit.key in skills]
    names = dict.fromkeys([*ranked, *(name for name in skills if query.lower() in name.lower())])

    def by_name(name: str) -> tuple[bool, bool]:
        return query.lower() != name.lower(), query.lower() not in name.lower()

    return [skills[name] for name in sorted(names, key=by_name)]


def _cached_hits(remotes: Remotes, query: str) -> list[RemoteSkill]:
    from copilot_git.text.terms import query_terms

    terms = set(query_terms(query))

    def shared(skill: RemoteSkill) -> int:
        return len(terms.intersection(query_terms(f"{skill.name} {skill.description}")))

    return sorted(filter(shared, remotes.cache.everything()), key=shared, reverse=True)


def _asked(store: Store, source: str, ask: Callable[[], list[RemoteSkill]]) -> list[Skill]:
    try:
        found = ask()
    except SourceFailed as error:
        store.warn(f"{source} failed: {error}")
        return []

    def mask(text: str) -> str:
        return store.settings.guard.mask(text, SKILL_FILE)

    return [
        Skill(mask(each.name), mask(each.description), source, author=mask(each.author))
        for each in found
    ]


def _without_repeats(groups: list[list[Skill]]) -> list[list[Skill]]:
    first: dict[str, Skill] = {}
    return [
        [skill for skill in group if first.setdefault(skill.name.casefold(), skill) is skill]
        for group in groups
    ]


def _listed(store: Store, skills: Iterable[Skill]) -> list[ListedSkill]:
    counts = uses(store)
    return [
        ListedSkill(
            name=skill.name,
            description=skill.description,
            source=skill.source,
            path=skill.path or None,
            trust=skill.trust,
            author=skill.author or None,
            uses=counts.get(skill.name.casefold(), 0),
        )
        for skill in skills
    ]
