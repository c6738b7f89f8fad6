"""Lists the extension files of the knowledge repositories, in order of precedence."""

import contextlib
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from copilot_git.errors import Invalid
from copilot_git.knowledge.manifest import (
    AGENT_NAME,
    EXTENSION_TYPES,
    MANIFEST,
    DeclaredExtension,
    agent_name,
)
from copilot_git.knowledge.paths import EXTENSIONS_FOLDER, confined
from copilot_git.knowledge.repositories import KnowledgeRepository, knowledge_repositories
from copilot_git.store.store import Store

_FILE_NAME = re.compile(
    rf"({AGENT_NAME.pattern})\.(?:(override|extension)\.md|(skills)\.json)", re.ASCII
)


class Candidate(NamedTuple):
    """`passed_over` says why it is not the one for its agent, and is empty if it is."""

    repository: KnowledgeRepository
    declared: DeclaredExtension
    passed_over: str


def candidates(store: Store) -> list[Candidate]:
    """An agent gets only the first that is in force: tiers never stack."""
    found = []
    chosen: dict[str, str] = {}
    for repository in knowledge_repositories(store):
        for declared, passed_over in _listed(repository):
            if not passed_over and declared.agent in chosen:
                passed_over = f"an agent takes one extension, and {chosen[declared.agent]} is first"
            elif not passed_over:
                chosen[declared.agent] = f"the {repository.tier} {declared.file}"
            found.append(Candidate(repository, declared, passed_over))
    return found


def _listed(repository: KnowledgeRepository) -> Iterator[tuple[DeclaredExtension, str]]:
    declared = repository.manifest.extensions if repository.manifest else ()
    yield from ((each, "") for each in declared)
    reason = repository.error or ""
    if declared:
        reason = f"{MANIFEST} lists its extensions, and not this one; add it there"
    files = {os.path.normpath(each.file.replace("\\", "/")) for each in declared}
    for each in _found_by_name(repository):
        if os.path.normpath(each.file) not in files:
            yield each, reason


def _found_by_name(repository: KnowledgeRepository) -> list[DeclaredExtension]:
    names = []
    try:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            names = os.listdir(confined(repository.root, EXTENSIONS_FOLDER, declared=True))
    except (Invalid, OSError) as error:
        repository.warn(f"{repository.root}: {error}")
    by_name = repository.manifest and not repository.manifest.extensions
    found = []
    for name in sorted(name for name in names if name[0] != "."):
        path = f"{EXTENSIONS_FOLDER}/{name}"
        if parts := _FILE_NAME.fullmatch(name.lower()):
            found.append(DeclaredExtension(agent_name(parts[1]), parts[2] or parts[3], path))
        elif by_name and name.lower() != "readme.md" and name.endswith((".md", ".json")):
            endings = "AGENT.override.md, AGENT.extension.md or AGENT.skills.json"
            repository.warn(f"{repository.root / path} is not applied; name it {endings}")
    return sorted(found, key=lambda each: (each.agent, EXTENSION_TYPES.index(each.type)))
