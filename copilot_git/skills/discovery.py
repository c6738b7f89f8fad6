"""Finds the skills on this machine, reading only the files that changed since the last call."""

import json
import os
import re
import time
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from copilot_git import __version__
from copilot_git.files import read_checked, write_checked
from copilot_git.knowledge.manifest import DeclaredSkill
from copilot_git.markdown.encoding import Unreadable
from copilot_git.skills.index_file import INDEX_FILE, SkillIndex, body_files, read_index
from copilot_git.skills.roots import (
    SKILL_FILE,
    Root,
    SkillFile,
    read_page,
    shown_path,
    skill_files,
    skill_roots,
)
from copilot_git.skills.skill import Skill, skill_from
from copilot_git.store.sources import UNSETTLED, signature
from copilot_git.store.store import Store

# Raise this when a skill's fields, or how they are read, change.
_FORMAT = 4
_INSTALL_MARK = r"(?m)^# Installed by copilot-git .*\n"
_CATALOG = "skills/catalog.json"

# Like its records, a store's skills are looked at once.
_discovered: WeakKeyDictionary[Store, list[Skill]] = WeakKeyDictionary()


def discover(store: Store) -> list[Skill]:
    """Every local skill, in order of precedence. Of two with one name, only the first is given."""
    if store not in _discovered:
        catalog = _Catalog(store)
        by_root = [catalog.installed_in(root) for root in skill_roots(store)]
        _discovered[store] = _first_of_each_name(store, _with_copies_last(by_root))
        catalog.save()
    return list(_discovered[store])


def skills_in(store: Store, root: Root) -> list[Skill]:
    """The skills whose files are in one folder."""
    return _first_of_each_name(store, [_Catalog(store).skills_in(root)])


def forget(store: Store) -> None:
    """Makes the next `discover` look at the files again."""
    _discovered.pop(store, None)


def clear_catalog(store: Store) -> None:
    """Makes the next `discover` read every file again, changed or not."""
    (store.cache_folder / _CATALOG).unlink(missing_ok=True)
    forget(store)


def find_skill(store: Store, name: str) -> Skill | None:
    """The local skill with exactly this name, in any case; failing that, in a folder of it."""
    wanted, skills = name.strip().casefold(), discover(store)
    by_name = (skill for skill in skills if skill.name.casefold() == wanted)
    by_folder = (skill for skill in skills if _default_name(skill.path).casefold() == wanted)
    return next(by_name, None) or next(by_folder, None)


def _with_copies_last(by_root: list[list[Skill]]) -> list[list[Skill]]:
    """An installed copy of a bundled skill must not hide the user's or the team's of that name."""
    *others, bundled = by_root
    shipped = {skill.digest for skill in bundled}
    own = [[skill for skill in skills if skill.digest not in shipped] for skills in others]
    copies = [[skill for skill in skills if skill.digest in shipped] for skills in others]
    return [*own, *copies, bundled]


def _first_of_each_name(store: Store, by_root: Iterable[list[Skill]]) -> list[Skill]:
    chosen: dict[str, Skill] = {}
    for skills in by_root:
        neighbours: dict[str, Skill] = {}
        # A manifest may have given one of these files another name.
        taken = {skill.file for skill in chosen.values() if skill.file} if skills else set()
        for skill in (each for each in skills if each.file not in taken):
            first = neighbours.setdefault(skill.name.casefold(), skill)
            if first.digest != skill.digest:
                store.warn(f"{skill.path}: {first.path} is also named '{skill.name}'; rename one")
            chosen.setdefault(skill.name.casefold(), skill)
    return list(chosen.values())


def _default_name(path: str) -> str:
    folder, name = os.path.split(path)
    is_folders_own = name.lower() == SKILL_FILE.lower()
    return os.path.basename(folder) if is_folders_own else os.path.splitext(name)[0]


class _Catalog:
    """What each file held when it was last read. Disposable."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._file = store.cache_folder / _CATALOG
        # The guard's settings decide what is masked.
        guard = store.settings.values.get("guard")
        self._stamp = json.dumps([_FORMAT, __version__, guard]).encode()
        saved = read_checked(self._file, self._stamp)
        self._known: dict[str, list[Any]] = json.loads(saved or "{}")
        self._current: dict[str, list[Any]] = {}
        self._now = time.time_ns()

    def save(self) -> None:
        if self._current != self._known:
            write_checked(self._file, json.dumps(self._current).encode(), self._stamp)

    def installed_in(self, root: Root) -> list[Skill]:
        """The skills that are there, and those that an index-only install lists."""
        skills, index = self.skills_in(root), read_index(self._store, root)
        if index and index.index_only:
            present = {skill.name.casefold() for skill in skills}
            listed = (each for each in index.skills if each.name.casefold() not in present)
            skills += [self._listed(root, index, each) for each in listed]
        return skills

    def skills_in(self, root: Root) -> list[Skill]:
        def refuse(path: str, reason: str) -> None:
            self._store.warn(f"{shown_path(self._store, path)}: {reason}")

        return list(filter(None, (self._skill(root, found) for found in skill_files(root, refuse))))

    def _listed(self, root: Root, index: SkillIndex, listed: Skill) -> Skill:
        """Read from its source, which is the truth; the index alone may be out of date."""
        store = self._store
        for real in filter(os.path.isfile, body_files(store, root, index, listed)):
            if skill := self._skill(root, SkillFile(real, real, os.stat(real))):
                return replace(skill, name=listed.name, inline=True)
        place = {"source": root.source, "path": shown_path(store, str(root.path / INDEX_FILE))}
        digest = f"{zlib.crc32(ascii(listed).encode()):08x}"
        return skill_from(self._masked(listed) | place | {"digest": digest, "inline": True})

    def _skill(self, root: Root, found: SkillFile) -> Skill | None:
        path = shown_path(self._store, found.path)
        try:
            values = self._values(found)
        except Unreadable as error:
            self._store.warn(f"{path}:{error.line}: {error.cause}")
            return None
        skill = skill_from(values | {"source": root.source, "path": path, "file": found.real})
        if root.declared and str(root.path) in (found.path, os.path.dirname(found.path)):
            return self._as_declared(skill, root.declared)
        return skill

    def _as_declared(self, skill: Skill, declared: DeclaredSkill) -> Skill:
        """What a knowledge manifest says of a skill wins over its file, which may say nothing."""
        named = replace(
            skill,
            name=declared.name,
            description=declared.description or skill.description,
            trigger_keywords=tuple(dict.fromkeys(skill.trigger_keywords + declared.keywords)),
            digest=f"{skill.digest}{zlib.crc32(ascii(declared).encode()):08x}",
        )
        return skill_from(self._masked(named))

    def _values(self, found: SkillFile) -> dict[str, Any]:
        now = signature(found.status, self._now)
        entry = self._known.get(found.path)
        if not entry or now == UNSETTLED or entry[:2] != [now, found.real]:
            entry = [now, found.real, self._read(found)]
        self._current[found.path] = entry
        return dict(entry[2])

    def _read(self, found: SkillFile) -> dict[str, Any]:
        import hashlib

        from copilot_git.markdown.layout import without_layout
        from copilot_git.skills.frontmatter import read_skill

        page = read_page(found.real)
        unmarked = re.sub(_INSTALL_MARK, "", page.text.replace("\r\n", "\n"), count=1)
        digest = hashlib.sha256(without_layout(unmarked).encode()).hexdigest()[:16]
        return self._masked(read_skill(page, _default_name(found.path))) | {"digest": digest}

    def _masked(self, skill: Skill) -> dict[str, Any]:
        from copilot_git.store.secrets import masked

        return masked(self._store.settings.guard, SKILL_FILE, vars(skill))
