"""Joins a repository's lefthook settings, since lefthook replaces any other hook file.

Only the hooks that lefthook runs already are joined. Naming another one would make it switch off
whatever hook of that name each teammate has.
"""

import contextlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from copilot_git.files import write_atomically
from copilot_git.install import git_hooks_script as scripts
from copilot_git.markdown import blocks
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.portability import is_link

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


def join(root: Path, config: Path, names: Collection[str], running: Collection[str]) -> None:
    """`running` are the hooks that lefthook has installed. Leaves a layout that it cannot edit."""
    data = scripts.MARKERS.remove(config.read_bytes())
    wanted = {name for name in names if name in _load(config, data) or name in running}
    if wanted <= joined(root):
        return
    wanted |= joined(root)
    edited = data if _SETTINGS.encode() in data else _extended(config, data)
    if edited is None:
        return
    heading, *sections = scripts.template("lefthook.yml").rstrip().split("\n\n")
    chosen = [section for section in sections if section.partition(":")[0] in wanted]
    write_atomically(root / _SETTINGS, "\n\n".join([heading, *chosen]).encode() + b"\n")
    _write_call(root)
    write_atomically(config, edited)


def run_only_the_guard(root: Path) -> None:
    """Sets lefthook up in a scratch repository."""
    write_atomically(root / "lefthook.yml", scripts.template("lefthook.yml").encode())
    _write_call(root)


def leave(root: Path) -> list[Path]:
    """Returns the files that changed."""
    config = config_file(root)
    if not config or not scripts.has_block(config):
        return []
    write_atomically(config, scripts.MARKERS.remove(config.read_bytes()))
    ours = [root / _SETTINGS, root / _SCRIPT]
    for file in ours:
        file.unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        (root / _FOLDER).rmdir()
    return [config, *ours]


def _write_call(root: Path) -> None:
    call = f'{scripts.SHIM}{scripts.template("call.sh")}copilot_git_hook "$@"\n'
    write_atomically(root / _SCRIPT, call.encode())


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
