"""Writes a folder's skills index, or makes an index-only install."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from copilot_git.bundled import bundled
from copilot_git.errors import NotFound
from copilot_git.skills.discovery import forget, skills_in
from copilot_git.skills.index_file import INDEX_FILE, SOURCE_VARIABLE, SkillIndex
from copilot_git.skills.roots import (
    Root,
    project_folders,
    shown_path,
    skill_roots,
    user_root,
)
from copilot_git.skills.settings import own_setting
from copilot_git.skills.skill import BUNDLED, Skill
from copilot_git.store.copies import rewrite_with_copy
from copilot_git.store.kinds import SKILLS_FOLDER
from copilot_git.store.store import Store


@dataclass(frozen=True)
class WrittenIndex:
    path: str
    skills: int
    index_only: bool


def write_index(store: Store, folder: str | None = None, source: str | None = None) -> WrittenIndex:
    """Indexes the skills in `folder`; or, given `source`, installs just the index of those there.

    `source` is a folder, or `bundled`. Relative paths start at the repository's root.
    """
    root = user_root(store, folder or _default_folder(store))
    file = root.path / INDEX_FILE
    if root.bound:
        store.tree.locate(shown_path(store, str(file)))
    index = build_index(store, root, source)
    before = file.read_bytes() if file.is_file() else None
    rewrite_with_copy(store.repository, file, before, index.encode())
    forget(store)
    if root.path not in (each.path for each in skill_roots(store)):
        store.warn(f"{root.path} is not searched for skills; name it in LOCAL_SKILLS_PATH")
    return WrittenIndex(shown_path(store, str(file)), len(index.skills), index.index_only)


def build_index(store: Store, root: Root, source: str | None = None) -> SkillIndex:
    if source is None:
        return SkillIndex(_relative_skills(store, root))
    if source == BUNDLED:
        bundled_root = Root(BUNDLED, bundled("templates") / "skills")
        return SkillIndex(_relative_skills(store, bundled_root), True, BUNDLED)
    origin = user_root(store, source)
    skills = _relative_skills(store, origin)
    if not skills:
        raise NotFound(f"{origin.path} holds no SKILL.md; name a folder of skills, or `bundled`")
    if not root.bound:
        return SkillIndex(skills, True, str(origin.path))
    if origin.bound:
        return SkillIndex(skills, True, Path(os.path.relpath(origin.path, root.path)).as_posix())
    if not own_setting(store, SOURCE_VARIABLE, "source"):
        store.warn(
            "a repository's index cannot name a folder outside it; "
            f"to load the bodies, set {SOURCE_VARIABLE}={origin.path}"
        )
    return SkillIndex(skills, True)


def _relative_skills(store: Store, root: Root) -> list[Skill]:
    top = store.repository.root
    return [
        replace(skill, path=(top / skill.path).relative_to(root.path).as_posix())
        for skill in skills_in(store, root)
    ]


def _default_folder(store: Store) -> str:
    existing = (folder for folder in project_folders() if (store.repository.root / folder).is_dir())
    return next(existing, SKILLS_FOLDER)
