"""`.skills-index.json`: lists a folder's skills, or stands in for them in an index-only install."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from copilot_git.bundled import bundled
from copilot_git.markdown.encoding import Unreadable
from copilot_git.skills.roots import SKILL_FILE, Root, is_within, read_page, shown_path
from copilot_git.skills.settings import own_setting
from copilot_git.skills.skill import BUNDLED, Skill
from copilot_git.store import fields
from copilot_git.store.store import Store

INDEX_FILE = ".skills-index.json"
SOURCE_VARIABLE = "PIPELINE_SRC"

_FORMAT = 1
_LISTS = {
    "triggerPaths": "trigger_paths",
    "triggerKeywords": "trigger_keywords",
    "tags": "tags",
    "platforms": "platforms",
}


@dataclass(frozen=True)
class SkillIndex:
    """Each skill's `path` is relative to its folder: the index's own, or else the source."""

    skills: Sequence[Skill]
    index_only: bool = False
    source: str | None = None

    def encode(self) -> bytes:
        head = {"format": _FORMAT, "indexOnly": self.index_only, "source": self.source}
        ordered = sorted(self.skills, key=lambda skill: skill.name)
        text = index_text({**head, "skills": list(map(_entry, ordered))})
        # A file name that is not UTF-8 becomes a JSON escape.
        return text.encode(errors="backslashreplace")


def index_text(document: dict[str, Any]) -> str:
    """A skill to a line, and no time or count, so that a diff shows only what changed."""
    head = {key: value for key, value in document.items() if key != "skills"}
    lines = ",\n".join(json.dumps(entry, ensure_ascii=False) for entry in document["skills"])
    return f'{json.dumps(head)[:-1]}, "skills": [\n{lines}\n]}}\n'


def _entry(skill: Skill) -> dict[str, Any]:
    entry = {"name": skill.name, "description": skill.description, "relativePath": skill.path}
    lists = {key: getattr(skill, field) for key, field in _LISTS.items()}
    return {**entry, **lists, "automatic": skill.automatic}


def read_index(store: Store, root: Root) -> SkillIndex | None:
    """None if the folder has none. A damaged one is reported, and counts as absent."""
    file = str(root.path / INDEX_FILE)
    if not os.path.lexists(file):
        return None
    real = os.path.realpath(file)
    try:
        if root.bound and not is_within(real, root.bound):
            raise ValueError("it is a link that leads out of its repository")
        data = json.loads(read_page(real).text)
        skills = [_skill(entry) for entry in data["skills"]]
        return SkillIndex(skills, data.get("indexOnly") is True, fields.word(data.get("source")))
    except (Unreadable, ValueError, LookupError, TypeError, RecursionError) as error:
        cause = f"it is not a skills index ({error}); run `tc skill index` again"
        store.warn(f"{shown_path(store, file)}: {cause}")
        return None


def _skill(entry: dict[str, Any]) -> Skill:
    path = PurePosixPath(fields.text(entry["relativePath"]))
    plain = str(path).isprintable() and not {"\\", ":"} & set(str(path))
    if not plain or path.root or ".." in path.parts or path.name.lower() != SKILL_FILE.lower():
        raise ValueError(f"a relativePath is not that of a {SKILL_FILE} below the folder")
    lists: dict[str, Any] = {
        field: tuple(fields.text_list(entry.get(key) or [])) for key, field in _LISTS.items()
    }
    name, description = (fields.text(entry[key]) for key in ("name", "description"))
    automatic = entry.get("automatic") is not False
    return Skill(name, description, path=str(path), automatic=automatic, **lists)


def body_files(store: Store, root: Root, index: SkillIndex, skill: Skill) -> Iterator[str]:
    """Where an index-only skill's file may be: in its source, or else as it was last read."""
    for folder in _source_folders(store, root, index):
        real = os.path.realpath(os.path.join(folder, skill.path))
        if is_within(real, folder):
            yield real
    yield str(kept_copy(store, skill.name))


def _source_folders(store: Store, root: Root, index: SkillIndex) -> Iterator[str]:
    if index.source == BUNDLED:
        yield os.path.realpath(bundled("templates") / "skills")
    elif (
        index.source and not index.source.startswith(("//", "\\\\")) and index.source.isprintable()
    ):
        folder = os.path.realpath(root.path / index.source)
        if not root.bound or is_within(folder, root.bound):
            yield folder
    if own := own_setting(store, SOURCE_VARIABLE, "source"):
        source = Path(os.path.expanduser(own))
        for below in (source / "pipeline" / "skills", source):
            yield os.path.realpath(below)


def kept_copy(store: Store, name: str) -> Path:
    import hashlib

    folder = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]
    return store.cache_folder / "skills" / "copies" / folder / SKILL_FILE
