"""Loads one skill by name, from the first source that has it."""

from dataclasses import replace

from copilot_git.errors import Invalid, NotFound
from copilot_git.patterns.general_rules import pending_patterns
from copilot_git.patterns.section import with_patterns
from copilot_git.skills.discovery import discover, find_skill
from copilot_git.skills.remote.configured import Remotes
from copilot_git.skills.remote.source import RemoteSkill, SourceFailed
from copilot_git.skills.rendered import RenderedSkill, render_skill, rendered
from copilot_git.skills.roots import SKILL_FILE
from copilot_git.skills.skill import CACHE
from copilot_git.skills.usage import count_use
from copilot_git.store.store import Store

_LONGEST_NAME = 200


def get_skill(store: Store, name: str, *, refresh: bool = False) -> RenderedSkill:
    """Local, then the cache (unless `refresh`), the library and the marketplace. Counts a use."""
    name = name.strip()
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise Invalid("that is not a skill's name; see `tc skill list`")
    local = find_skill(store, name)
    skill = render_skill(store, local) if local else _remote(store, name, refresh)
    count_use(store, skill.name)
    # Not in `rendered`, whose text is also installed for the team.
    return replace(
        skill, body=with_patterns(skill.body, pending_patterns(store, f"skill:{skill.name}"))
    )


def _remote(store: Store, name: str, refresh: bool) -> RenderedSkill:
    if store.settings.guard.scan_text(name):
        raise Invalid("that name looks like a secret, so it was sent nowhere; see `tc skill list`")
    remotes = Remotes(store)
    failed: list[str] = []
    if not refresh and (cached := remotes.cache.get(name)):
        try:
            return _rendered(store, cached, from_cache=True)
        except SourceFailed as error:
            store.warn(f"{CACHE} failed: {error}")
    for source in remotes.sources:
        try:
            if fetched := source.fetch(name):
                skill = _rendered(store, fetched)
                # A stand-in for what the library may hold must not outlast its outage.
                if not failed:
                    _keep(store, remotes, fetched)
                return skill
        except SourceFailed as error:
            store.warn(f"{source.name} failed: {error}")
            failed.append(source.name)
    raise NotFound(_not_found(store, name, failed))


def _rendered(store: Store, fetched: RemoteSkill, *, from_cache: bool = False) -> RenderedSkill:
    """Its `@include` lines stay as they are: fetched text never names a file of this machine."""
    from copilot_git.skills.remote.screening import screened

    skill, body = screened(store, fetched)
    if from_cache:
        return replace(rendered(store, replace(skill, source=CACHE), body), origin=fetched.source)
    return rendered(store, skill, body)


def _keep(store: Store, remotes: Remotes, fetched: RemoteSkill) -> None:
    from copilot_git.store.secrets import masked

    try:
        remotes.cache.put(RemoteSkill(**masked(store.settings.guard, SKILL_FILE, vars(fetched))))
    except OSError as error:
        store.warn(f"the skill was not cached in {remotes.cache.folder}: {error.strerror}")


def _not_found(store: Store, name: str, failed: list[str]) -> str:
    from difflib import get_close_matches

    near = get_close_matches(name.casefold(), [skill.name for skill in discover(store)])
    outage = f" ({' and '.join(failed)} failed)" if failed else ""
    hint = f"did you mean {' or '.join(near)}?" if near else "try `tc skill search`"
    return f"Skill '{name}' not found{outage}; {hint}"
