"""Finds the project's knowledge repository and the user's global one."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from copilot_git.errors import Invalid
from copilot_git.knowledge.manifest import MANIFEST, DeclaredSkill, Manifest, parse_manifest
from copilot_git.knowledge.paths import SKILL_FOLDERS, confined, read_bytes
from copilot_git.markdown.encoding import Unreadable
from copilot_git.store.store import Store

PROJECT, GLOBAL = "project", "global"
PROJECT_VARIABLE, GLOBAL_VARIABLE = "KNOWLEDGE_REPO_PATH", "GLOBAL_KNOWLEDGE_PATH"
SHARED_FOLDER = "docs/shared"


@dataclass(frozen=True)
class KnowledgeRepository:
    """`root` is resolved. Without a readable manifest, `error` says why."""

    tier: str
    root: Path
    manifest: Manifest | None
    error: str | None
    warn: Callable[[str], None] = field(repr=False, compare=False)

    def declared_skills(self) -> dict[Path, DeclaredSkill]:
        """The file or folder of each skill that the manifest names."""
        paths = {}
        for skill in self.manifest.skills if self.manifest else ():
            place = f"{self.root / MANIFEST}:{skill.line}: skill {skill.name}"
            try:
                path = confined(self.root, skill.path, declared=True)
            except Invalid as error:
                self.warn(f"{place}: {error}")
                continue
            if os.path.exists(path):
                paths[path] = skill
            else:
                self.warn(f"{place}: {skill.path} does not exist; correct the path")
        return paths

    def skill_paths(self) -> list[Path]:
        """The declared skills, then the usual folders. What lies below a folder is not checked."""
        paths = list(self.declared_skills())
        for folder in SKILL_FOLDERS:
            with contextlib.suppress(Invalid):
                paths.append(confined(self.root, folder, declared=True))
        return [path for path in dict.fromkeys(paths) if os.path.exists(path)]


def knowledge_repositories(store: Store) -> list[KnowledgeRepository]:
    """Those that exist: the project's first, then the global one."""
    found: list[KnowledgeRepository] = []
    own = project_root(store.repository.root, store.warn)
    for tier, root in ((PROJECT, own), (GLOBAL, global_root())):
        if root and os.path.isdir(root) and root not in (other.root for other in found):
            found.append(_open(tier, root, store.warn))
    return found


def project_root(worktree: Path, warn: Callable[[str], None]) -> Path | None:
    """Only the user's environment can name a folder outside the project."""
    top = _resolved(worktree)
    if named := os.environ.get(PROJECT_VARIABLE):
        root = _resolved(top / os.path.expanduser(named))
        if not os.path.isdir(root):
            warn(f"{PROJECT_VARIABLE} names {root}, which is not a folder; correct it")
        return root
    for folder in (".", SHARED_FOLDER):
        if os.path.lexists(top / folder / MANIFEST):
            try:
                return confined(top, folder)
            except Invalid:
                warn(
                    f"{folder} is a link to a hidden folder or out of the project, so it is not "
                    f"read; to use it, set {PROJECT_VARIABLE}={folder}"
                )
    return None


def global_root() -> Path:
    return _resolved(os.path.expanduser(os.environ.get(GLOBAL_VARIABLE) or "~/.claude/knowledge"))


def _open(tier: str, root: Path, warn: Callable[[str], None]) -> KnowledgeRepository:
    file = root / MANIFEST
    if not os.path.lexists(file):
        error = f"{root} has no {MANIFEST}; run `tc knowledge init` with that path"
        return KnowledgeRepository(tier, root, None, error, warn)
    try:
        manifest = parse_manifest(read_bytes(confined(root, MANIFEST)))
    except Unreadable as fault:
        error = f"{file}:{fault.line}: {fault.cause}"
    except Invalid as fault:
        error = f"{file}:1: {fault}"
    else:
        return KnowledgeRepository(tier, root, manifest, None, warn)
    warn(error)
    return KnowledgeRepository(tier, root, None, error, warn)


def _resolved(path: Path | str) -> Path:
    return Path(os.path.realpath(path))
