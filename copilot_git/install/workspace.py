"""Reads and writes the files of one scope, and notes what happened to each."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from copilot_git.errors import CopilotError, Invalid
from copilot_git.files import changed_meanwhile, rewrite
from copilot_git.hosts.scope import Scope
from copilot_git.markdown.encoding import Encoding, decode
from copilot_git.portability import is_link
from copilot_git.skills.roots import is_within

CREATED, UPDATED, REMOVED, KEPT, FAILED = "created", "updated", "removed", "kept", "failed"


@dataclass(frozen=True)
class Change:
    """`reason` says why something was kept, or why it failed."""

    path: str
    action: str
    reason: str = ""


class Workspace:
    def __init__(self, scope: Scope, *, dry_run: bool = False) -> None:
        self.scope = scope
        self.dry_run = dry_run
        self.changes: list[Change] = []
        # Each file's new text, also in a dry run and where it needed no change.
        self.written: dict[Path, str] = {}
        self._last_read: dict[Path, str | None] = {}

    @property
    def failed(self) -> bool:
        return any(change.action == FAILED for change in self.changes)

    def reaches(self, path: Path) -> bool:
        """The user's own links may lead anywhere; a clone's may not."""
        return self.scope.is_global or is_within(os.path.realpath(path), str(self.scope.root))

    def real(self, path: Path) -> Path:
        real = Path(os.path.realpath(path))
        if not self.reaches(path):
            raise Invalid("a link leads it out of the project; put a real file or folder there")
        if not self.scope.is_global and real.suffix.lower() != path.suffix.lower():
            raise Invalid("it is a link to another kind of file; put a real file there")
        return real

    def read(self, path: Path) -> str | None:
        """None if there is no such file."""
        real = self.real(path)
        self._last_read[real] = text = self._load(real)[0]
        return text

    def peek(self, path: Path) -> str:
        """For looking only: what cannot be read counts as empty."""
        try:
            return self.read(path) or ""
        except (OSError, CopilotError):
            return ""

    def write(self, path: Path, text: str | None) -> None:
        """Keeps the file's encoding. None removes the file, and any folder that is then empty."""
        real = self.real(path)
        before, encoding = self._load(real)
        if self._last_read.pop(real, before) != before:
            raise changed_meanwhile("it")
        if text is not None:
            self.written[path] = text
        if text == before:
            return
        if before is not None and not os.access(real, os.W_OK):
            raise Invalid("it is read-only; make it writable")
        if not self.dry_run:
            old, new = (None if each is None else encoding.encode(each) for each in (before, text))
            rewrite(real, old, new)
            if text is None:
                self._remove_empty_folders(path)
        self.note(path, REMOVED if text is None else CREATED if before is None else UPDATED)

    def note(self, path: Path, action: str, reason: str = "") -> None:
        change = Change(self.scope.shown(path), action, reason)
        if change not in self.changes:
            self.changes.append(change)

    @contextlib.contextmanager
    def attempt(self, path: Path) -> Iterator[None]:
        """One file that cannot be changed does not stop the others."""
        try:
            yield
        except CopilotError as error:
            self.note(path, FAILED, str(error))
        except (FileExistsError, NotADirectoryError):
            self.note(path, FAILED, "a file has the name of a folder above it; move that file")
        except OSError as error:
            self.note(path, FAILED, f"{error.strerror}; check it and its folder")

    @staticmethod
    def _load(real: Path) -> tuple[str | None, Encoding]:
        if not os.path.lexists(real):
            return None, Encoding()
        if not real.is_file():
            raise Invalid("it is not a regular file; move it away")
        return decode(real.read_bytes())

    def _remove_empty_folders(self, path: Path) -> None:
        with contextlib.suppress(OSError):
            for folder in path.parents:
                if self.scope.root not in folder.parents or is_link(folder):
                    return
                folder.rmdir()


def line_end(text: str | None) -> str:
    return "\r\n" if text and "\r\n" in text else "\n"
