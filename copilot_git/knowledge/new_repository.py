"""Starts a knowledge repository."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from copilot_git.errors import Invalid
from copilot_git.files import write_atomically
from copilot_git.git import repository as repositories
from copilot_git.knowledge.manifest import MANIFEST
from copilot_git.knowledge.paths import EXTENSIONS_FOLDER, confined
from copilot_git.knowledge.repositories import (
    GLOBAL,
    PROJECT,
    PROJECT_VARIABLE,
    SHARED_FOLDER,
    global_root,
    project_root,
)
from copilot_git.results import CamelCase

# In the hidden folder, so that it is never a search result.
_GUIDE_PATH = f"{EXTENSIONS_FOLDER}/README.md"
_GUIDE = """\
# Agent extensions

A file here changes one agent. `tc agent list` gives their names.

| File | Effect |
|---|---|
| `AGENT.extension.md` | Its `##` sections are merged into the agent's |
| `AGENT.override.md` | Replaces the agent |
| `AGENT.skills.json` | Adds skills: `{"skills": [{"name": "our-review-rules"}]}` |

Check the result with `tc extension list` and `tc agent show AGENT`.

Documents are Markdown files in any visible folder beside the manifest.
Skills go there too, as `skills/NAME/SKILL.md`.
"""


@dataclass(frozen=True)
class KnowledgeSetup(CamelCase):
    """`source` is None for a folder that is not found by itself; `next_step` then says more."""

    path: str
    source: str | None
    created: list[str]
    next_step: str


def init_knowledge(
    start: Path,
    path: Path | None = None,
    *,
    is_global: bool = False,
    name: str | None = None,
    description: str | None = None,
) -> KnowledgeSetup:
    """By default the project's, for the repository that holds `start`. It changes no file."""
    root = _root(start, path, is_global)
    if os.path.lexists(root) and not root.is_dir():
        raise Invalid(f"{root} is not a folder; give another path")
    project = repositories.find(start)
    owner = project.root if project and root == project.root / SHARED_FOLDER else root
    manifest = {
        "version": "1.0",
        "name": (name or "").strip() or owner.name or "knowledge",
        "description": description or "Shared documents, skills and agent extensions",
    }
    created = []
    if not os.path.lexists(root / MANIFEST):
        files = {_GUIDE_PATH: _GUIDE, MANIFEST: json.dumps(manifest, indent=2) + "\n"}
        for relative, text in files.items():
            if not os.path.lexists(root / relative):
                write_atomically(confined(root, relative, declared=True), text.encode())
                created.append(relative)
    source = GLOBAL if root == global_root() else None
    if project and root == project_root(project.root, lambda _: None):
        source = PROJECT
    next_step = f"Add Markdown documents there, and see {_GUIDE_PATH} for extensions."
    if not source:
        next_step = f"To use it in a project, set {PROJECT_VARIABLE} to that folder."
    return KnowledgeSetup(str(root), source, created, next_step)


def _root(start: Path, path: Path | None, is_global: bool) -> Path:
    if path and is_global:
        raise Invalid("a path and --global name two places; give one of them")
    if path:
        return Path(os.path.realpath(start / os.path.expanduser(path)))
    if is_global:
        return global_root()
    project = repositories.find(start)
    if not project:
        raise Invalid(f"{start.resolve()} is not in a git repository; give a path, or --global")
    return project_root(project.root, lambda _: None) or confined(project.root, SHARED_FOLDER)
