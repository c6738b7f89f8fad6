"""Which of our hooks Codex will skip. It runs one only once the user has trusted its exact text."""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from copilot_git.hosts.events import mapping, objects, text
from copilot_git.hosts.host import HOOK_COMMAND, Host, SettingsReader
from copilot_git.hosts.scope import Scope

# It puts a matcher into the hash of the other events' hooks only.
_UNMATCHED = ("UserPromptSubmit", "Stop")


def obstacle(
    codex: Host, user: Scope, project: Scope | None, read: SettingsReader
) -> tuple[str, str] | None:
    settings = _settings(codex.folder(user))
    features = mapping(settings.get("features"))
    files = [codex.folder(user) / codex.hooks_file]
    if project:
        main = project.main_checkout
        own = codex.folder(project) / codex.hooks_file
        if HOOK_COMMAND in json.dumps(read(project, own)):
            if not _trusts(settings, (project.root, main)):
                message = "it does not trust this project, so it skips its hooks and MCP server"
                return message, "start `codex` here, trust the project, and the hooks in /hooks"
            files.append(main / own.relative_to(project.root))
            if HOOK_COMMAND not in json.dumps(read(user, files[-1])):
                message = f"in a linked worktree it runs the hooks of {files[-1]}, which lacks ours"
                return message, "check out a branch there that has them"
        features = {**features, **mapping(_settings(codex.folder(project)).get("features"))}
    if features.get("hooks", features.get("codex_hooks")) is False:
        message = "features.hooks is false, so there is no brief and no guard before a tool"
        return message, "remove that from Codex's config.toml"
    states = mapping(mapping(settings.get("hooks")).get("state"))
    skipped = [
        f"{', '.join(events)} in {file}"
        for file in files
        if (events := list(_skipped(file, read(user, file), states)))
    ]
    if skipped:
        message = f"it skips the hooks that are new, changed or switched off: {'; '.join(skipped)}"
        return message, "start `codex` here, and trust them in /hooks"
    return None


def _settings(folder: Path) -> dict[str, Any]:
    try:
        return tomllib.loads((folder / "config.toml").read_text("utf-8-sig"))
    except (OSError, ValueError):
        return {}


def _trusts(settings: Mapping[str, Any], roots: tuple[Path, Path]) -> bool:
    projects = mapping(settings.get("projects"))
    levels = {
        Path(os.path.realpath(path)): mapping(projects[path]).get("trust_level")
        for path in projects
    }
    return next(filter(None, map(levels.get, roots)), None) == "trusted"


def _skipped(file: Path, content: Mapping[str, Any], states: Mapping[str, Any]) -> Iterator[str]:
    for event, groups in mapping(content.get("hooks")).items():
        label = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for group_number, group in enumerate(objects(groups)):
            matcher = None if event in _UNMATCHED else group.get("matcher")
            for number, hook in enumerate(objects(group.get("hooks"))):
                keys = (
                    f"{each}:{label}:{group_number}:{number}" for each in (file, file.resolve())
                )
                state = mapping(next(filter(None, map(states.get, keys)), None))
                is_trusted = state.get("trusted_hash") == _hash(label, matcher, hook)
                is_run = is_trusted and state.get("enabled") is not False
                if HOOK_COMMAND in text(hook, "command") and not is_run:
                    yield event


def _hash(label: str, matcher: object, hook: Mapping[str, Any]) -> str:
    """Of the hook as compact JSON with sorted keys, once the defaults are filled in."""
    handler = {"async": False, "timeout": 600, **hook}
    identity = {
        "event_name": label,
        "hooks": [handler],
        **({"matcher": matcher} if matcher else {}),
    }
    compact = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(compact.encode(errors='replace')).hexdigest()}"
