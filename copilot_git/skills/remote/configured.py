"""The remote sources that the user has set up, and a week's cache of what they sent."""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Sequence
from pathlib import Path

from copilot_git.files import write_atomically
from copilot_git.skills.remote.library import Library
from copilot_git.skills.remote.source import RemoteSkill, RemoteSource
from copilot_git.skills.settings import own_number, own_setting
from copilot_git.skills.skill import LIBRARY, MARKETPLACE
from copilot_git.store.store import Store
from copilot_git.user_folders import user_folder

LIBRARY_VARIABLE, KEY_VARIABLE = "POSTGRES_URL", "SKILLSMP_API_KEY"
_SUFFIX = ".skill.json"
_SECONDS_A_DAY = 86_400


class Remotes:
    """`sources` are in the order in which they are tried."""

    def __init__(self, store: Store) -> None:
        timeout = own_number(store, "COPILOT_GIT_SKILLS_TIMEOUT", "timeout_seconds", default=10)
        url = own_setting(store, LIBRARY_VARIABLE, "postgres_url")
        self.library = Library(url, timeout, digest(store.project_id)[:12]) if url else None
        self.sources: list[RemoteSource] = [self.library] if self.library else []
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            from copilot_git.skills.remote.marketplace import API_URL, RAW_URL, Marketplace

            api_url = own_setting(store, "SKILLSMP_URL", "marketplace_url") or API_URL
            raw_url = own_setting(store, "SKILLSMP_RAW_URL", "raw_url") or RAW_URL
            self.sources.append(Marketplace(key, api_url, raw_url, timeout))
        self.cache = Cache(store, self.sources)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


class Cache:
    """What came from one library or marketplace is not served to a project that uses another."""

    def __init__(self, store: Store, sources: Sequence[RemoteSource]) -> None:
        named = own_setting(store, "CACHE_PATH", "cache_path")
        default = user_folder("cache") / "skills"
        self.folder = Path(os.path.expanduser(named)).absolute() if named else default
        self.days = own_number(store, "CACHE_TTL_DAYS", "cache_days", default=7)
        self._addresses = {source.name: digest(source.address) for source in sources}

    def get(self, name: str) -> RemoteSkill | None:
        skill = self._load(self._file(name))
        return skill if skill and skill.name.casefold() == name.casefold() else None

    def everything(self) -> list[RemoteSkill]:
        skills = filter(None, map(self._load, self.folder.glob(f"*{_SUFFIX}")))
        return sorted(skills, key=lambda skill: skill.name)

    def put(self, skill: RemoteSkill) -> None:
        """Raises OSError."""
        if self.days:
            entry = {"at": time.time(), "from": self._addresses[skill.source], "skill": vars(skill)}
            # The library's skills are private.
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(self._file(skill.name), json.dumps(entry).encode(), durable=False)

    def clear(self, name: str | None = None) -> int:
        """Removes one skill, or all, and says how many."""
        files = [self._file(name)] if name else list(self.folder.glob(f"*{_SUFFIX}"))
        present = [file for file in files if file.is_file()]
        for file in present:
            file.unlink(missing_ok=True)
        return len(present)

    def _file(self, name: str) -> Path:
        return self.folder / f"{digest(name.casefold())}{_SUFFIX}"

    def _load(self, file: Path) -> RemoteSkill | None:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            entry = json.loads(file.read_bytes())
            skill = RemoteSkill(**entry["skill"])
            if (
                0 <= time.time() - entry["at"] < self.days * _SECONDS_A_DAY
                and all(isinstance(value, str) for value in vars(skill).values())
                and skill.source in (LIBRARY, MARKETPLACE)
                and self._addresses.get(skill.source, entry["from"]) == entry["from"]
            ):
                return skill
        return None
