"""Searches the documents of the project's and the global knowledge repository together."""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from copilot_git import __version__
from copilot_git.knowledge.documents import documents_in, masked_text
from copilot_git.knowledge.paths import confined
from copilot_git.knowledge.repositories import PROJECT, knowledge_repositories
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import split_text
from copilot_git.markdown.sections import Section, split_sections
from copilot_git.results import IF_SET
from copilot_git.search.index import Document, Hit, Index
from copilot_git.search.records import model_in_use
from copilot_git.search.snippets import snippet
from copilot_git.store.sources import UNSETTLED, signature
from copilot_git.store.store import Store
from copilot_git.text.terms import count_terms, query_terms

# The project's answer comes first, unless the global one fits far better.
_PROJECT_WEIGHT = 1.5


@dataclass(frozen=True)
class KnowledgeHit:
    name: str
    path: str
    source: str
    relevance: float
    section: str | None
    snippet: str
    content: str | None = field(metadata=IF_SET)


def search_knowledge(
    store: Store,
    query: str,
    *,
    limit: int = 5,
    directory: str | None = None,
    source: str | None = None,
    include_content: bool = False,
) -> list[KnowledgeHit]:
    """Best first. `directory` is a folder inside the repositories."""
    repositories = knowledge_repositories(store)
    if not repositories:
        store.warn("there is no knowledge repository; make one with `tc knowledge init`")
        return []
    files = {
        f"{each.tier}/{path}": file
        for each in repositories
        for path, file in documents_in(store, each).items()
    }
    corpus = _Corpus(store, files)
    index = Index(store.cache_folder / "knowledge", model_in_use(store), store.progress)
    hits: list[Hit] = []
    for each in repositories:
        if source in (None, each.tier):
            folder = confined(each.root, directory or ".").relative_to(each.root)
            label = PurePosixPath(each.tier, *folder.parts).as_posix()
            weight = _PROJECT_WEIGHT if each.tier == PROJECT else 1
            found = index.search(corpus, query, limit=limit, require=[[label]])
            hits += (Hit(hit.key, hit.score * weight, hit.similarity) for hit in found)
    best = sorted(hits, key=lambda hit: -hit.score)[:limit]
    read = ((hit, corpus.read(hit.key)) for hit in best)
    return [_hit(hit, text, query, include_content) for hit, text in read if text]


class _Text(NamedTuple):
    title: str
    header: str
    body: str
    whole: str


class _Corpus:
    """Keyed by tier and path. A document's labels are the folders above it."""

    def __init__(self, store: Store, files: Mapping[str, Path]) -> None:
        self._store = store
        self._files = files
        self._versions = {}
        # The guard's settings decide what is masked.
        masking = json.dumps([__version__, store.settings.values.get("guard")])
        now = time.time_ns()
        for key, file in files.items():
            with suppress(OSError):
                state = signature(os.stat(file), now)
                self._versions[key] = _digest(masking, file, now if state == UNSETTLED else state)

    def stamp(self) -> str:
        return _digest(sorted(self._versions.items()))

    def versions(self) -> Mapping[str, str]:
        return self._versions

    def load(self, keys: Sequence[str], /) -> Iterator[Document]:
        for key in keys:
            if text := self.read(key):
                path = PurePosixPath(key)
                words = " ".join([*path.parts[1:-1], path.stem])
                searched = "\n\n".join([text.body, text.header, words])
                yield Document(key, text.title, searched, tuple(map(str, path.parents[:-1])))

    def read(self, key: str) -> _Text | None:
        file = self._files[key]
        try:
            return _parse(masked_text(self._store, file), file.stem)
        except Unreadable as error:
            self._store.warn(f"{file}:{error.line}: {error.cause}")
            return None


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:16]


def _parse(whole: str, default_title: str) -> _Text:
    """A document is prose first: one whose frontmatter is not valid is still found."""
    title, header, body = None, "", whole
    with suppress(Unreadable):
        page = split_text(whole)
        header, body = page.header, page.body
        if header:
            from copilot_git.markdown.header import load

            values = {key.lower(): entry.value for key, entry in load(page).items()}
            title = values.get("title") or values.get("name")
    if not isinstance(title, str):
        headings = split_sections(body, range(1, 2))[1:]
        title = headings[0].title if headings else default_title
    return _Text(title, header, body, whole)


def _hit(hit: Hit, text: _Text, query: str, include_content: bool) -> KnowledgeHit:
    tier, _, path = hit.key.partition("/")
    section = _best_section(text.body, query)
    return KnowledgeHit(
        name=text.title,
        path=path,
        source=tier,
        relevance=round(hit.score, 3),
        section=section.title if section and section.level else None,
        snippet=snippet(section.body if section else text.body, query),
        content=text.whole if include_content else None,
    )


def _best_section(body: str, query: str) -> Section | None:
    """The one with most of the query's words, then with most of them in its heading."""
    wanted = set(query_terms(query))

    def fit(section: Section) -> tuple[int, int]:
        whole, title = (wanted & count_terms(text).keys() for text in (section.text, section.title))
        return len(whole), len(title)

    return max((each for each in split_sections(body) if each.body.strip()), key=fit, default=None)
