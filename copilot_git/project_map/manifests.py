"""What a project's package manifests declare."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from copilot_git.markdown.encoding import Unreadable, decode

_MAX_BYTES = 2_000_000


@dataclass(frozen=True)
class Manifest:
    """`required` leaves out the dependencies that only some platforms or extras need."""

    language: str
    # The package manager to assume when no lock file names another.
    manager: str
    required: list[str] = field(default_factory=list)
    optional: list[str] = field(default_factory=list)
    # Files, relative to the manifest's folder, that it may name as programs.
    entry_points: list[str] = field(default_factory=list)


_LOCK_FILES = {
    "npm": {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"},
    "pip": {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"},
}


def read_text(root: Path, path: str) -> str | None:
    """None for a file that is missing, huge, or a link that leaves the repository."""
    file = root / path
    try:
        if not file.resolve().is_relative_to(root.resolve()) or not file.is_file():
            return None
        return decode(file.read_bytes())[0] if file.stat().st_size <= _MAX_BYTES else None
    except (OSError, RuntimeError):
        return None


def read_manifest(root: Path, path: str) -> Manifest | None:
    """None if there is no such manifest. Raises Unreadable if it does not parse."""
    reader = READERS.get(path.rpartition("/")[2])
    text = read_text(root, path) if reader else None
    return reader(text) if reader and text is not None else None


def package_manager(root: Path, path: str, manifest: Manifest) -> str:
    """By the nearest lock file: a workspace's packages share the one at its root."""
    for folder in Path(path).parents:
        for name, manager in _LOCK_FILES.get(manifest.manager, {}).items():
            if (root / folder / name).is_file():
                return manager
    return manifest.manager


def distribution_name(name: str) -> str:
    """The one spelling of a Python package's name."""
    return re.sub(r"[-_.]+", "-", name).lower()


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Unreadable(error.lineno, f"not valid JSON ({error.msg})") from None
    except RecursionError:
        raise Unreadable(1, "the JSON nests too deeply") from None


def _parse_toml(text: str) -> Any:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise Unreadable(int(line[1]) if line else 1, f"not valid TOML ({error})") from None


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _keys(value: Any, *keys: str) -> list[str]:
    table = _at(value, *keys)
    return list(table) if isinstance(table, dict) else []


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _package_json(text: str) -> Manifest:
    data = parse_json(text)
    required = _keys(data, "dependencies") + _keys(data, "devDependencies")
    optional = _keys(data, "peerDependencies") + _keys(data, "optionalDependencies")
    programs = list(_texts([_at(data, "bin"), _at(data, "main")]))
    return Manifest("Node", "npm", required, optional, programs)


def _python(lines: list[str], extras: list[str], programs: list[str]) -> Manifest:
    def names(requirements: list[str]) -> list[str]:
        pattern = r"\s*([A-Za-z0-9][\w.-]*)\s*(?:[\[(<>=!~;@#\\]|$)"
        found = (re.match(pattern, line) for line in requirements)
        return [distribution_name(match[1]) for match in found if match]

    always = [line for line in lines if ";" not in line and not line.endswith((".whl", ".gz"))]
    modules = [program.partition(":")[0].replace(".", "/") for program in programs]
    files = [f"{folder}{module}.py" for module in modules for folder in ("", "src/")]
    sometimes = [line for line in lines if line not in always] + extras
    return Manifest("Python", "pip", names(always), names(sometimes), files)


def _pyproject(text: str) -> Manifest:
    data = _parse_toml(text)
    project, poetry = _at(data, "project"), _at(data, "tool", "poetry")
    groups = [_at(project, "optional-dependencies"), _at(data, "dependency-groups")]
    return _python(
        list(_texts(_at(project, "dependencies"))),
        [*_texts(groups), *_keys(poetry, "dependencies")],
        list(_texts([_at(project, "scripts"), _at(poetry, "scripts")])),
    )


def _setup_script(text: str) -> Manifest | None:
    """Many a module is called setup.py, so the name alone proves nothing."""
    if "setuptools" not in text and "distutils" not in text:
        return None
    return _python([], re.findall(r"""["']([\w.-]+)[<>=~"']""", text), [])


def _cargo(text: str) -> Manifest:
    data = _parse_toml(text)
    crates = _keys(data, "dependencies") + _keys(data, "workspace", "dependencies")
    return Manifest("Rust", "cargo", crates, entry_points=list(_texts(_at(data, "bin"))))


def _listing(language: str, manager: str, pattern: str) -> Callable[[str], Manifest]:
    return lambda text: Manifest(language, manager, re.findall(pattern, text, re.MULTILINE))


_gradle = _listing("JVM", "gradle", r"""["'][\w.-]+:([\w.-]+)""")
READERS: dict[str, Callable[[str], Manifest | None]] = {
    "package.json": _package_json,
    "pyproject.toml": _pyproject,
    "requirements.txt": lambda text: _python(text.splitlines(), [], []),
    "Pipfile": lambda text: _python([], _keys(_parse_toml(text), "packages"), []),
    "setup.py": _setup_script,
    "Cargo.toml": _cargo,
    "go.mod": _listing("Go", "go", r"^[ \t]*(?:require[ \t]+)?([\w.-]+/\S+) v\S+[ \t]*\r?$"),
    "Gemfile": _listing("Ruby", "bundler", r"""^[ \t]*gem[ \t]+["']([\w-]+)"""),
    "composer.json": lambda text: Manifest("PHP", "composer", _keys(parse_json(text), "require")),
    "pom.xml": _listing("JVM", "maven", r"<artifactId>([\w.-]+)</artifactId>"),
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
    "Package.swift": _listing("Swift", "swift", r'url: *"[^"]*/([\w-]+)(?:\.git)?"'),
    "pubspec.yaml": _listing("Dart", "pub", r"^  (\w+):"),
    "mix.exs": _listing("Elixir", "mix", r"\{:(\w+),"),
}
