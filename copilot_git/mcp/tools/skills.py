"""Skill tools."""

from typing import Annotated, Any

from copilot_git.errors import Invalid
from copilot_git.mcp.replies import Excerpt, Page
from copilot_git.mcp.tool import Count, Share, Texts, one_of, tool
from copilot_git.results import to_json
from copilot_git.skills import discovery, evaluation, lists, lookup, save, selection
from copilot_git.skills.remote.configured import Remotes
from copilot_git.skills.skill import LIBRARY, PROJECT
from copilot_git.store.store import Store

_WHOLE = "call skill_get"


@tool(read_only=True, whole=_WHOLE)
def skill_evaluate(
    store: Store,
    files: Texts = (),
    text: str = "",
    recent_activity: Texts = (),
    threshold: Share = evaluation.DEFAULT_THRESHOLD,
    limit: Count = evaluation.DEFAULT_LIMIT,
    show_details: bool = False,
) -> list[Any]:
    """Which skills some work needs, with confidence and reason. Give files, text or both."""
    _require_work(files, text)
    found = evaluation.evaluate(
        store,
        text=text,
        files=files,
        recent_activity=recent_activity,
        threshold=threshold,
        limit=limit,
    )
    if not show_details:
        return found
    descriptions = {skill.name: skill.description for skill in discovery.discover(store)}
    return [{**to_json(each), "description": descriptions[each.skill_name]} for each in found]


@tool(read_only=True, whole=_WHOLE)
def skill_auto_detect(
    store: Store, files: Texts = (), text: str = "", limit: Count = 5
) -> list[selection.Match]:
    """Score skills in points by their trigger paths, keywords and description."""
    _require_work(files, text)
    chosen = selection.match(store, text, touched_files=files, limit=limit)
    return chosen.skills[: chosen.matched_count]


@tool(read_only=True, remote=True)
def skill_get(store: Store, name: str, force_refresh: bool = False, offset: Count = 0) -> Excerpt:
    """Load a skill by its exact name, with what it has learned. Mind its trust level."""
    return Excerpt(lookup.get_skill(store, name, refresh=force_refresh), "body", offset)


@tool(read_only=True, remote=True, whole=_WHOLE)
def skill_search(
    store: Store,
    query: str,
    source: Annotated[str, one_of("all", "local", "private", "skillsmp")] = "all",
    limit: Count = 10,
) -> list[lists.ListedSkill]:
    """Search for skills here, in the private library and in the marketplace."""
    return lists.search_skills(store, query, source=source, limit=limit)


@tool(read_only=True, remote=True, whole=_WHOLE)
def skill_list(
    store: Store,
    source: Annotated[str, one_of("all", "local", "private", "cache")] = "all",
    offset: Count = 0,
) -> Page:
    """List the skills."""
    found = lists.list_skills(store, source)
    return Page(found[offset:], len(found), offset)


@tool(destructive=True, remote=True)
def skill_save(
    store: Store,
    name: str,
    description: str,
    content: str,
    keywords: Texts,
    category: str | None = None,
    tags: Texts = (),
    is_proprietary: bool = True,
    to: Annotated[str, one_of(PROJECT, LIBRARY)] | None = None,
) -> save.SavedSkill:
    """Save a skill, replacing one of that name: by default to the private library if there is
    one, else to the project."""
    return save.save_skill(
        store,
        name,
        content,
        description=description,
        keywords=keywords,
        tags=tags,
        category=category,
        to=to or (LIBRARY if Remotes(store).library else PROJECT),
        replace=True,
        proprietary=is_proprietary,
    )


@tool(read_only=True)
def skill_discover(store: Store, clear_cache: bool = False) -> dict[str, Any]:
    """Scan the skill folders, and name the skills found."""
    if clear_cache:
        discovery.clear_catalog(store)
    names = [skill.name for skill in lists.list_skills(store, "local")]
    return {"count": len(names), "skills": names}


@tool()
def skill_cache_clear(store: Store, name: str | None = None) -> dict[str, int]:
    """Forget one fetched skill, or all."""
    return {"cleared": lists.clear_cache(store, name)}


@tool(read_only=True, remote=True)
def skills_hub_status(store: Store) -> dict[str, Any]:
    """The skill sources in order, and whether each works."""
    cache = Remotes(store).cache
    return {
        "providers": {each.source: each for each in lists.source_statuses(store)},
        "config": {"cachePath": str(cache.folder), "cacheTtlDays": cache.days},
    }


def _require_work(files: tuple[str, ...], text: str) -> None:
    if not files and not text.strip():
        raise Invalid("there is nothing to match; give files, text or both")
