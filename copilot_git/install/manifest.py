"""What we leave to know our own work again: a mark on each text, and `install.json`.

It may come from a stranger's clone, so its paths are only looked up, and never opened.
"""

import json
import re
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from copilot_git import __version__
from copilot_git.errors import Invalid
from copilot_git.hosts import ALL_TOOLS, CORE_TOOLS, HOSTS
from copilot_git.install import json_text
from copilot_git.install.workspace import Workspace, line_end
from copilot_git.markdown.layout import without_layout

# The key in `Trace.empty` for a file that was there, but blank.
WHOLE_FILE = "file"
# The first digest is of the exact text. The second is of its wording, which outlasts formatting.
MARK = r"copilot-git (?P<version>\d\S*) (?P<digest>[0-9a-f]{12})\b(?:/(?P<wording>[0-9a-f]{12}))?"
_FILE_MARK = re.compile(rf"(?m)^# Installed by {MARK}.*\n")


@dataclass(frozen=True)
class Choices:
    hosts: tuple[str, ...] = ()
    index_only: bool = False
    status_line: bool = True
    tools: str = CORE_TOOLS
    allow: bool = False


@dataclass
class Trace:
    """Our part of a shared file: each entry's digest, and the white space of what was empty."""

    digests: dict[str, str] = field(default_factory=dict)
    empty: dict[str, str] = field(default_factory=dict)


@dataclass
class Manifest:
    choices: Choices = field(default_factory=Choices)
    version: str = __version__
    traces: dict[str, Trace] = field(default_factory=dict)
    is_from_older_program: bool = False

    def trace(self, key: str) -> Trace:
        return self.traces.setdefault(key, Trace())


def read_manifest(space: Workspace) -> Manifest | None:
    try:
        text = space.read(space.scope.manifest)
        return None if text is None else _parse(json_text.load(text))
    except Invalid as error:
        cause = str(error).partition(";")[0]
    except (LookupError, TypeError, AttributeError):
        cause = "it does not describe an install"
    shown = space.scope.shown(space.scope.manifest)
    raise Invalid(f"{shown}: {cause}; mend or delete it, and run `{space.scope.command}`")


def write_manifest(space: Workspace, manifest: Manifest) -> None:
    choices = manifest.choices
    traces = {
        path: each for path, each in sorted(manifest.traces.items()) if any(vars(each).values())
    }
    document = {
        "version": __version__,
        "hosts": choices.hosts,
        "indexOnly": choices.index_only,
        "statusLine": choices.status_line,
        "tools": choices.tools,
        "allow": choices.allow,
        "shared": {path: vars(trace) for path, trace in traces.items()},
    }
    file = space.scope.manifest
    before = space.peek(file)
    text = json.dumps(document, indent=2) + "\n"
    with space.attempt(file):
        if not choices.hosts and not traces:
            space.write(file, None)
        elif "".join(before.split()) != "".join(text.split()):
            space.write(file, text.replace("\n", line_end(before)))


def _parse(document: dict[str, Any]) -> Manifest:
    hosts = tuple(host for host in HOSTS if host in document["hosts"])
    choices = Choices(
        hosts,
        index_only=bool(document.get("indexOnly")),
        status_line=bool(document.get("statusLine", True)),
        # An install from before there was a choice has all the tools, and must not lose any.
        tools=CORE_TOOLS if document.get("tools") == CORE_TOOLS else ALL_TOOLS,
        allow=document.get("allow") is True,
    )
    traces = {
        path: Trace(
            dict(trace["digests"].items()),
            {key: space for key, space in trace["empty"].items() if not space.strip(" \t\n")},
        )
        for path, trace in document["shared"].items()
    }
    version = str(document["version"])
    is_older = version != __version__ or "tools" not in document
    return Manifest(choices, version, traces, is_from_older_program=is_older)


class Marked(NamedTuple):
    """A text, without its mark and with Unix line ends, and what the mark says of it.

    `name` is part of the digests, so that a copy under another name is the user's.
    """

    text: str
    mark: re.Match[str]
    name: str = ""

    @property
    def version(self) -> str:
        return self.mark["version"]

    @property
    def edited(self) -> bool:
        """Formatting is no edit."""
        if self._is_as_written:
            return False
        return self.mark["wording"] != digest(self.name + without_layout(self.text))

    def says(self, wanted: str) -> bool:
        """Whether it is the wanted text, or what a formatter has made of that."""
        if self.text == wanted or self._is_as_written:
            return self.text == wanted
        return without_layout(self.text) == without_layout(wanted)

    @property
    def _is_as_written(self) -> bool:
        return self.mark["digest"] == digest(self.name + self.text)


def digest(text: str) -> str:
    return sha256(text.replace("\r\n", "\n").encode(errors="replace")).hexdigest()[:12]


def mark(text: str, name: str = "", *, with_wording: bool = True) -> str:
    exact = f"copilot-git {__version__} {digest(name + text)}"
    return f"{exact}/{digest(name + without_layout(text))}" if with_wording else exact


def name_of(path: Path) -> str:
    """The name that a host gives the agent, command or skill in this file."""
    return path.parent.name if path.name == "SKILL.md" else path.name.partition(".")[0]


def with_mark(path: Path, text: str) -> str:
    """The mark is a comment at the end of the frontmatter, so no model reads it."""
    at = text.index("\n---\n") + 1 if text.startswith("---\n") else 0
    line = f"# Installed by {mark(text, name_of(path))}. Updates keep a file that you edit.\n"
    return text[:at] + line + text[at:]


def read_mark(path: Path, text: str) -> Marked | None:
    text = text.replace("\r\n", "\n")
    found = _FILE_MARK.search(text)
    if not found:
        return None
    bare = text[: found.start()] + text[found.end() :]
    return Marked(bare, found, name_of(path))
