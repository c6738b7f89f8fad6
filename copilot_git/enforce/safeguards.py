"""The files on which the guard rests, and which changes to each of them weaken it."""

import glob
import json
import os
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.git.repository import Repository
from copilot_git.guard.settings import ACTIONS, Settings, read_settings
from copilot_git.store.kinds import FORBIDS, PATTERN
from copilot_git.store.settings import CONFIG_PATH, parse_team_settings

# What the change from one text to another does. The second is None if it is gone or unknown.
Comparison = Callable[[str, str | None], Iterator[str]]

# Below a host's folder. Whether such a file holds our hooks is told by its content.
_HOST_FILES = ("settings.json", "settings.local.json", "hooks.json", "hooks/copilot-git.json")
_GIT_HOOKS = ("pre-commit", "pre-merge-commit", "commit-msg", "pre-push", "pre-receive")
_MANAGERS_FILES = ("lefthook.*", ".lefthook.*", ".pre-commit-config.yaml")
_LAUNCHERS = ("copilot-git-hook", ".lefthook/copilot-git.*")
_OUR_LINES = (
    r"(?ms)^[ \t]*# >>> copilot-git\b.*?^[ \t]*# <<< copilot-git"
    r"|^[^#\n]*(?:copilot-git hook |id: *copilot-git)[^\n]*"
)
_NARROWS = ("warn", "applies_to")


def safeguard_files(repository: Repository | None) -> list[Path]:
    """Those that exist, for a command that names a folder or a glob."""
    of_hosts = [f".*/{name}" for name in _HOST_FILES]
    globs = [(Path(os.path.expanduser("~")), of_hosts)]
    if repository:
        hooks = [f"{folder}/{name}" for folder in (".husky", ".githooks") for name in _GIT_HOOKS]
        of_store = [CONFIG_PATH, f"{PATTERN.path}/*.md"]
        globs += [
            (repository.root, [*of_store, *of_hosts, *_MANAGERS_FILES, *_LAUNCHERS, *hooks]),
            (repository.common_dir, [*_LAUNCHERS, *(f"hooks/{name}" for name in _GIT_HOOKS)]),
        ]
    return [
        folder / path
        for folder, names in globs
        for name in names
        for path in glob.glob(name, root_dir=folder)
    ]


def comparison_for(file: Path) -> Comparison | None:
    path = file.as_posix().lower()
    for names, comparison in (
        ([CONFIG_PATH], _settings),
        ([f"{PATTERN.path}/*.md"], _learned_check),
        (_HOST_FILES, _agent_hooks),
        (_LAUNCHERS, _launcher),
        ([".git/config"], _git_settings),
        ((*_GIT_HOOKS, *_MANAGERS_FILES), _git_hook),
    ):
        if any(fnmatchcase(path, f"*/{name}") for name in names):
            return comparison
    return None


def runs_the_guard(script: str) -> bool:
    return re.search(_OUR_LINES, script) is not None


def _settings(before: str, after: str | None) -> Iterator[str]:
    if after is None:
        yield "removes the guard's settings"
        return
    old, new = _guard_settings(before), _guard_settings(after)
    for rule, action in old.actions.items():
        now = new.actions.get(rule, "off")
        if ACTIONS.index(now) > ACTIONS.index(action):
            yield (
                f"sets the rule {rule} to {now}"
                if rule in new.actions
                else f"drops the rule {rule}"
            )
    kept = {rule.id: (rule.pattern, rule.target) for rule in new.rules}
    for each in old.rules:
        was = each.pattern, each.target
        if old.actions[each.id] != "off" and kept.get(each.id, was) != was:
            yield f"changes what the rule {each.id} matches"
    for allowance in new.allowances:
        if allowance not in old.allowances:
            yield f"allows {allowance.path or f'the finding {allowance.fingerprint}'}"
    for branch in old.protected_branches:
        if not any(fnmatchcase(branch, glob) for glob in new.protected_branches):
            yield f"stops protecting the branch {branch}"
    if new.max_file_bytes < old.max_file_bytes:
        yield "lowers max_file_mb, so that fewer files are scanned"


def _guard_settings(text: str) -> Settings:
    """The defaults if they are broken, since the agent hook then uses those."""
    try:
        return read_settings(parse_team_settings(text.encode(errors="replace")).section("guard"))
    except Invalid:
        return read_settings(None)


def _learned_check(before: str, after: str | None) -> Iterator[str]:
    old, new = _check_keys(before), _check_keys(after or "")
    if old.keys().isdisjoint(FORBIDS):
        return
    if new.keys().isdisjoint(FORBIDS):
        yield "drops a learned check"
        return
    for key in (*FORBIDS, *_NARROWS):
        if old.get(key) != new.get(key) and (key in old or key in _NARROWS):
            yield f"changes {key} of a learned check"


def _check_keys(text: str) -> dict[str, object]:
    from copilot_git.markdown import header
    from copilot_git.markdown.page import split_text
    from copilot_git.store.fields import fold

    try:
        written = {fold(key): each.value for key, each in header.load(split_text(text)).items()}
    except Invalid:
        return {}
    return {key: value for key in (*FORBIDS, *_NARROWS) if (value := written.get(fold(key)))}


def _agent_hooks(before: str, after: str | None) -> Iterator[str]:
    old, new = _json_object(before), _json_object(after or "")
    if new.get("disableAllHooks") is True and old.get("disableAllHooks") is not True:
        yield "switches off every hook"
    if _switches_off(new) and not _switches_off(old):
        yield "switches off the hooks of copilot-git"
    kept = set(_our_hooks(new))
    lost = (
        event
        for event, tool, handler in _our_hooks(old)
        if kept.isdisjoint({(event, tool, handler), (event, "*", handler)})
    )
    if events := ", ".join(dict.fromkeys(lost)):
        yield f"removes or changes the hook of copilot-git for {events}"


def _switches_off(settings: dict[str, Any]) -> bool:
    """As Gemini CLI's settings can."""
    switches = settings.get("hooksConfig")
    return isinstance(switches, dict) and (
        switches.get("enabled") is False or "copilot-git" in str(switches.get("disabled"))
    )


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _our_hooks(settings: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each event and tool for which a handler of ours runs, with that handler as JSON."""
    events = settings.get("hooks")
    for event, groups in events.items() if isinstance(events, dict) else ():
        for group in _objects(groups):
            tools = re.split(r" *[|,] *", str(group.get("matcher") or "*"))
            for handler in _objects(group.get("hooks", [group])):
                text = json.dumps({**handler, "matcher": None}, sort_keys=True)
                if "copilot-git" in text:
                    yield from ((event, tool, text) for tool in tools)


def _objects(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _launcher(before: str, after: str | None) -> Iterator[str]:
    if before and after != before:
        yield "removes or changes the script that starts the guard"


def _git_settings(before: str, after: str | None) -> Iterator[str]:
    old, new = (re.findall(r"(?im)^[^#;\n]*hookspath(.*)", each or "") for each in (before, after))
    if after is None or old != new:
        yield "points git at other hooks"


def _git_hook(before: str, after: str | None) -> Iterator[str]:
    def exits_above(text: str, lines: str) -> int:
        return len(re.findall(r"(?m)^[^#\n]*\b(?:exit|exec)\b", text.partition(lines)[0]))

    for lines in re.findall(_OUR_LINES, before):
        if after is None or lines not in after:
            yield "takes the guard out of a git hook"
        elif exits_above(after, lines) > exits_above(before, lines):
            yield "lets a git hook end before the guard runs"
