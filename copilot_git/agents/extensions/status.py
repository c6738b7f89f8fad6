"""Says which knowledge repositories are in use, and what they give."""

from dataclasses import dataclass

from copilot_git.agents.extensions.resolution import Extension, list_extensions
from copilot_git.knowledge.repositories import (
    GLOBAL,
    PROJECT,
    PROJECT_VARIABLE,
    KnowledgeRepository,
    global_root,
    knowledge_repositories,
    project_root,
)
from copilot_git.results import CamelCase
from copilot_git.skills.roots import Root, skill_files
from copilot_git.skills.skill import KNOWLEDGE
from copilot_git.store.store import Store

_HOW_TO_ENABLE = (
    "Run `tc knowledge init` for this project, or `tc knowledge init --global` for all of yours. "
    f"To use a repository that exists, set {PROJECT_VARIABLE} to its folder."
)


@dataclass(frozen=True)
class ManifestSummary:
    name: str
    description: str
    extensions: int
    skills: int


@dataclass(frozen=True)
class Tier(CamelCase):
    path: str | None
    loaded: bool = False
    manifest: ManifestSummary | None = None
    error: str | None = None


@dataclass(frozen=True)
class KnowledgeStatus(CamelCase):
    """`resolution` is the order in which an agent's extension is looked for."""

    configured: bool
    global_: Tier
    project: Tier
    resolution: list[str]
    extensions: list[Extension]
    how_to_enable: str | None


def knowledge_status(store: Store) -> KnowledgeStatus:
    extensions = list_extensions(store, include_inactive=True)
    own = project_root(store.repository.root, store.warn)
    tiers = {PROJECT: Tier(str(own) if own else None), GLOBAL: Tier(str(global_root()))}
    for repository in knowledge_repositories(store):
        tiers[repository.tier] = _tier(store, repository, extensions)
    loaded = [name for name, tier in tiers.items() if tier.loaded]
    return KnowledgeStatus(
        configured=bool(loaded),
        global_=tiers[GLOBAL],
        project=tiers[PROJECT],
        resolution=[*loaded, "base"],
        extensions=extensions,
        how_to_enable=None if loaded else _HOW_TO_ENABLE,
    )


def _tier(store: Store, repository: KnowledgeRepository, extensions: list[Extension]) -> Tier:
    root, manifest = str(repository.root), repository.manifest
    if not manifest:
        return Tier(root, error=repository.error)
    roots = (Root(KNOWLEDGE, path, root) for path in repository.skill_paths())
    skills = {file.real for each in roots for file in skill_files(each, lambda *_: None)}
    name, description = map(store.settings.guard.mask, (manifest.name, manifest.description))
    count = sum(each.source == repository.tier for each in extensions)
    return Tier(root, True, ManifestSummary(name, description, count, len(skills)))
