"""Lists and reads the documents of knowledge repositories."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from copilot_git.errors import Invalid, NotFound
from copilot_git.git import index
from copilot_git.git.conflicts import refuse_conflict
from copilot_git.knowledge.paths import confined, read_bytes
from copilot_git.knowledge.repositories import KnowledgeRepository, knowledge_repositories
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.markdown.page import unix_lines
from copilot_git.portability import walk
from copilot_git.store.store import Store

_SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".rst")


@dataclass(frozen=True)
class KnowledgeDocument:
    source: str
    path: str
    content: str


def get_knowledge(store: Store, path: str, *, source: str | None = None) -> KnowledgeDocument:
    """The project's file, else the global one, with secrets masked. `.md` may be left off."""
    for repository in _required_repositories(store, source):
        for name in (path,) if path[-1:] in "/\\." else (path, f"{path}.md"):
            file = confined(repository.root, name)
            if os.path.isfile(file):
                shown = file.relative_to(repository.root).as_posix()
                try:
                    return KnowledgeDocument(repository.tier, shown, masked_text(store, file))
                except Unreadable as error:
                    raise Invalid(f"{file}:{error.line}: {error.cause}") from None
    raise NotFound(f"No knowledge document is at '{path}'; find one with `tc knowledge search`")


def _required_repositories(store: Store, source: str | None) -> list[KnowledgeRepository]:
    found = [each for each in knowledge_repositories(store) if source in (None, each.tier)]
    if not found:
        which = f"{source} knowledge" if source else "knowledge"
        raise NotFound(f"There is no {which} repository; make one with `tc knowledge init`")
    return found


def masked_text(store: Store, file: Path) -> str:
    text = decode(read_bytes(file))[0]
    if "\0" in text:
        raise Unreadable(1, "the file is not text; give a text file")
    refuse_conflict(file.parent, file.name, text)
    return store.settings.guard.mask(unix_lines(text), file.name)


def documents_in(store: Store, repository: KnowledgeRepository) -> dict[str, Path]:
    """Each document's path in the repository, and its file. Links add no second copy."""
    root = repository.root
    if root.samefile(store.repository.root):
        # A whole project holds dependencies and build output, which git knows to leave out.
        names = index.tracked_and_untracked(root)
    else:
        names = list(_walk(root))
    found = {}
    for name in names:
        if PurePosixPath(name).suffix.lower() in _SUFFIXES:
            try:
                file = confined(root, name)
            except Invalid:
                continue
            if os.path.isfile(file):
                found[file.relative_to(root).as_posix()] = file
    return found


def _walk(root: Path) -> Iterator[str]:
    for folder, folders, files in walk(root):
        folders[:] = (name for name in folders if name[0] != "." and name != "node_modules")
        above = Path(folder).relative_to(root).as_posix()
        yield from (f"{above}/{name}" for name in files)
