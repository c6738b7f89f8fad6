"""The folders that hold skills, and the skill files in them."""

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from copilot_git.bundled import bundled
from copilot_git.git.conflicts import refuse_conflict
from copilot_git.hosts import all_hosts
from copilot_git.knowledge.manifest import DeclaredSkill
from copilot_git.knowledge.repositories import knowledge_repositories
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import MAX_FILE_BYTES, Page, split
from copilot_git.portability import is_link_entry
from copilot_git.skills.skill import BUNDLED, KNOWLEDGE, PROJECT, USER
from copilot_git.store.kinds import SKILLS_FOLDER
from copilot_git.store.store import Store

SKILL_FILE = "SKILL.md"

_NEVER_ENTERED = frozenset({".git", "node_modules", "__pycache__", ".venv"})


class Root(NamedTuple):
    """A folder of skills, or one skill's file. No link is followed out of `bound`, if it is set."""

    source: str
    path: Path
    bound: str | None = None
    declared: DeclaredSkill | None = None


class SkillFile(NamedTuple):
    """`path` is where the file was found, and `real` where links lead from there."""

    path: str
    real: str
    status: os.stat_result


def project_folders() -> list[str]:
    """Ours, then each host's."""
    of_hosts = (folder for host in all_hosts() for folder in host.project_skill_folders)
    return [SKILLS_FOLDER, *dict.fromkeys(of_hosts)]


def skill_roots(store: Store) -> list[Root]:
    """In order of precedence."""
    top = store.repository.root
    roots = [Root(PROJECT, top / folder, os.path.realpath(top)) for folder in project_folders()]
    named = os.environ.get("LOCAL_SKILLS_PATH", "").split(os.pathsep)
    of_hosts = (f"~/{folder}" for host in all_hosts() for folder in host.user_skill_folders)
    user = [*filter(None, named), *dict.fromkeys(of_hosts)]
    roots += [user_root(store, folder) for folder in user]
    for repository in knowledge_repositories(store):
        bound, declared = str(repository.root), repository.declared_skills()
        roots += [Root(KNOWLEDGE, at, bound, declared.get(at)) for at in repository.skill_paths()]
    return [*roots, Root(BUNDLED, bundled("templates") / "skills")]


def user_root(store: Store, folder: str) -> Root:
    """A folder that the user named. What it holds is still a stranger's if it is in the clone."""
    top = store.repository.root
    path = Path(os.path.abspath(top / os.path.expanduser(folder)))
    if path.is_relative_to(top):
        return Root(PROJECT, path, os.path.realpath(top))
    return Root(USER, path)


def is_within(real: str, folder: str) -> bool:
    """Whether a resolved path lies in a folder, and not in git's own files there."""
    inside = os.path.normcase(folder.rstrip(os.sep) + os.sep)
    path = os.path.normcase(real + os.sep)
    return path.startswith(inside) and ".git" not in path[len(inside) :].lower().split(os.sep)


def shown_path(store: Store, path: str) -> str:
    top = f"{store.repository.root}{os.sep}"
    return path[len(top) :].replace(os.sep, "/") if path.startswith(top) else path


def skill_files(root: Root, refuse: Callable[[str, str], None]) -> Iterator[SkillFile]:
    """Shallowest first. `refuse` is told each path that is passed over, and why."""
    start = str(root.path)
    waiting = [(start, os.path.realpath(start))] if os.path.lexists(start) else []
    entered = set()
    for path, real in waiting:
        try:
            if root.bound and not is_within(real, root.bound):
                refuse(path, "it is a link that leads out of its repository; put a copy there")
            elif not stat.S_ISDIR((status := os.stat(real)).st_mode):
                yield SkillFile(path, real, status)
            elif real not in entered:
                entered.add(real)
                waiting += _children(path, real)
        except OSError as error:
            refuse(path, f"{error.strerror}; mend or remove it")


def _children(path: str, real: str) -> Iterator[tuple[str, str]]:
    for entry in sorted(os.scandir(real), key=lambda entry: entry.name):
        name = entry.name
        if name.lower() == SKILL_FILE.lower() or (name not in _NEVER_ENTERED and _is_folder(entry)):
            target = os.path.realpath(entry.path) if is_link_entry(entry) else entry.path
            yield f"{path}{os.sep}{name}", target


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a loop of links
        return False


def read_page(real: str) -> Page:
    """Raises Unreadable."""
    try:
        if not stat.S_ISREG(os.stat(real).st_mode):
            raise Unreadable(1, "it is not a regular file; put one there")
        with open(real, "rb") as file:
            page = split(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise Unreadable(1, f"{error.strerror}; check the file") from None
    refuse_conflict(Path(real).parent, os.path.basename(real), page.text)
    return page
