"""Joins a repository's lefthook settings, since lefthook replaces any other hook file.

Only the hooks that lefthook runs already are joined. Naming another one would make it switch off
whatever hook of that name each teammate has.
"""

import contextlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from copilot_git.files import rewrite, write_atomically
from copilot_git.git.repository import Repository
from copilot_git.install import git_hooks_script as scripts
from copilot_git.markdown import blocks
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.portability import is_link
from copilot_git.store.copies import rewrite_with_copy

_FOLDER = ".lefthook"
_SETTINGS = f"{_FOLDER}/copilot-git.yml"
_SCRIPT = f"{_FOLDER}/copilot-git.sh"


def config_file(root: Path) -> Path | None:
    """JSON is left out: it has no comments to mark our lines with."""
    files = (
        root / f"{stem}.{suffix}"
        for stem in ("lefthook", ".lefthook", ".config/lefthook")
        for suffix in ("yml", "yaml", "toml")
    )
    return next((file for file in files if file.is_file() and not is_link(file)), None)


def generated(hook: bytes) -> bool:
    return b"call_lefthook" in hook


def joined(root: Path) -> set[str]:
    """The hooks in which lefthook runs the guard."""
    config, ours = config_file(root), root / _SETTINGS
    if not config or _SETTINGS.encode() not in config.read_bytes() or not ours.is_file():
        return set()
    return set(re.findall(r"(?m)^([\w-]+):", ours.read_text("utf-8", "replace")))


def join(
    repository: Repository, config: Path, names: Collection[str], running: Collection[str]
) -> None:
    """`running` are the hooks that lefthook has installed. Leaves a layout that it cannot edit."""
    root, before = repository.root, config.read_bytes()
    data = scripts.MARKERS.remove(before)
    wanted = {name for name in names if name in _load(config, data) or name in running}
    if wanted <= joined(root):
        return
    wanted |= joined(root)
    edited = data if _SETTINGS.encode() in data else _extended(config, data)
    if edited is None:
        return
    heading, *sections = scripts.template("lefthook.yml").rstrip().split("\n\n")
    chosen = [section for section in sections if section.partition(":")[0] in wanted]
    _replace(repository, _SETTINGS, "\n\n".join([heading, *chosen]).encode() + b"\n")
    _replace(repository, _SCRIPT, _call())
    rewrite(config, before, edited)


def run_only_the_guard(root: Path) -> None:
    """Sets lefthook up in a scratch repository."""
    write_atomically(root / "lefthook.yml", scripts.template("lefthook.yml").encode())
    write_atomically(root / _SCRIPT, _call())


def leave(repository: Repository) -> list[Path]:
    """Returns the files that changed."""
    root = repository.root
    config = config_file(root)
    if not config or not scripts.has_block(config):
        return []
    before = config.read_bytes()
    rewrite(config, before, scripts.MARKERS.remove(before))
    for path in (_SETTINGS, _SCRIPT):
        _replace(repository, path, None)
    with contextlib.suppress(OSError):
        (root / _FOLDER).rmdir()
    return [config, root / _SETTINGS, root / _SCRIPT]


def _replace(repository: Repository, path: str, data: bytes | None) -> None:
    """Someone may have edited our file."""
    file = repository.root / path
    rewrite_with_copy(repository, file, file.read_bytes() if file.is_file() else None, data)


def _call() -> bytes:
    return f'{scripts.SHIM}{scripts.template("call.sh")}copilot_git_hook "$@"\n'.encode()


def _extended(config: Path, data: bytes) -> bytes | None:
    """The settings with our file under `extends`, if they then say that and nothing else new."""
    if config.suffix == ".toml":
        at, lines = 0, f'extends = ["{_SETTINGS}"]'
    elif listed := re.search(rb"(?m)^extends:.*\n(?=(?:\s*#.*\n)*+( *)- )", data):
        at, lines = listed.end(), f"{listed[1].decode()}- {_SETTINGS}"
    else:
        first_key = re.search(rb"(?m)^\w", data)
        at = first_key.start() if first_key and not data.endswith(b"\n") else len(data)
        lines = f"extends:\n  - {_SETTINGS}"
    block = f"{scripts.BEGIN}\n{lines}\n{scripts.END}\n"
    edited = blocks.insert(data, at, block, newline="\r\n" if b"\r\n" in data else "\n")
    before = _load(config, data)
    others = before.get("extends") or []
    is_right = _load(config, edited) == {**before, "extends": [_SETTINGS, *others]}
    return edited if before and is_right else None


def _load(config: Path, data: bytes) -> dict[str, Any]:
    """Nothing, for settings that do not parse. They may use anchors, which our reader refuses."""
    import tomllib

    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        text, encoding = decode(data)
        if encoding.codec != "utf-8":  # our lines are added as UTF-8
            return {}
        loaded = tomllib.loads(text) if config.suffix == ".toml" else YAML(typ="safe").load(text)
    except (Unreadable, ValueError, YAMLError):
        return {}
    return loaded if isinstance(loaded, dict) else {}
