"""Missing dependencies and broken configuration, found without running the project's code."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from copilot_git.hosts import all_hosts
from copilot_git.markdown.encoding import Unreadable
from copilot_git.phrasing import first_few
from copilot_git.project_map import manifests
from copilot_git.project_map.manifests import Manifest
from copilot_git.protocol.preflight.finding import Finding

_HOST_SETTINGS = [file for host in all_hosts() for file in host.checked_settings]
_PROGRAMS = {"Node": ("node", "bun"), "Rust": ("cargo",), "Go": ("go",), "Ruby": ("ruby",)}
_PROGRAMS |= {"PHP": ("php",), "JVM": ("java",), "Swift": ("swift",), "Elixir": ("mix",)}
_PYTHON_INSTALLS = {"uv": "uv sync", "poetry": "poetry install", "pdm": "pdm install"}


def check_environment(root: Path) -> Iterator[Finding]:
    for path in (*manifests.READERS, *_HOST_SETTINGS):
        try:
            if manifest := manifests.read_manifest(root, path):
                yield from _check_manifest(root, path, manifest)
            elif path in _HOST_SETTINGS and (text := manifests.read_text(root, path)):
                manifests.parse_json(text)
        except Unreadable as error:
            message = f"{path}:{error.line}: {error.cause}"
            yield Finding("environment", "stop", message, f"Mend {path}.")


def _check_manifest(root: Path, path: str, manifest: Manifest) -> Iterator[Finding]:
    programs = _PROGRAMS.get(manifest.language, ())
    if programs and not any(map(shutil.which, programs)):
        message = f"{path} needs {programs[0]}, which is not on PATH"
        yield Finding("environment", "warn", message, "Install it, unless builds run elsewhere.")
    manager = manifests.package_manager(root, path, manifest)
    if manifest.language == "Node":
        missing, install = _missing_node_packages(root, manifest), f"{manager} install"
    elif manifest.language == "Python":
        missing = _missing_python_packages(root, manifest)
        by_pip = f"pip install -r {path}" if path.endswith(".txt") else "pip install -e ."
        install = _PYTHON_INSTALLS.get(manager, by_pip)
    else:
        return
    if missing:
        message = f"{path} needs packages that are not installed: {first_few(missing)}"
        yield Finding("environment", "stop", message, f"Run `{install}`.")


def _missing_node_packages(root: Path, manifest: Manifest) -> list[str]:
    if (root / ".pnp.cjs").exists():  # Yarn's Plug'n'Play has no node_modules
        return []
    # Node looks in the folders above too, which is how a nested worktree finds its packages.
    folders = [
        each / "node_modules" for each in (root, *root.parents) if (each / "node_modules").is_dir()
    ]
    return [
        name
        for name in manifest.required
        if not any(os.path.exists(folder / name) for folder in folders)
    ]


def _missing_python_packages(root: Path, manifest: Manifest) -> list[str]:
    """Only a virtual environment in the project is known to be the project's."""
    for name in (".venv", "venv"):
        settings = manifests.read_text(root, f"{name}/pyvenv.cfg")
        if settings is None or "include-system-site-packages = true" in settings:
            continue
        installed = {
            manifests.distribution_name(entry.stem.partition("-")[0])
            for layout in ("lib/*/site-packages", "Lib/site-packages")
            for suffix in ("dist-info", "egg-info", "egg-link")
            for entry in (root / name).glob(f"{layout}/*.{suffix}")
        }
        return [package for package in manifest.required if package not in installed]
    return []
