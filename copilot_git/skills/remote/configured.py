"""The remote sources that the user has set up."""

import os

from copilot_git.skills.remote.cache import Cache, digest
from copilot_git.skills.remote.library import Library
from copilot_git.skills.remote.source import RemoteSource
from copilot_git.skills.settings import own_number, own_setting
from copilot_git.store.store import Store

LIBRARY_VARIABLE, KEY_VARIABLE = "POSTGRES_URL", "SKILLSMP_API_KEY"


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
