"""Search over a store's records."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.errors import Invalid
from copilot_git.search.documents import Document
from copilot_git.search.model import (
    DEFAULT_ENCODER,
    DEFAULT_MODEL,
    Model,
    find_encoder,
    find_model,
    named_folder,
)
from copilot_git.store import ids
from copilot_git.store.archive import Archive
from copilot_git.store.fields import fold
from copilot_git.store.kinds import (
    CHECKPOINT,
    EVENT,
    KINDS,
    RECALLED_KINDS,
    SESSION,
    STORE_FOLDER,
    Kind,
)
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.settings import user_settings
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded

if TYPE_CHECKING:
    from copilot_git.search.encoder import Encoder
    from copilot_git.search.index import Index

# Fields whose words are searched, beside the title and the body.
_SEARCHED = (
    *("description", "aliases", "tags", "cites", "applies_to", "focus", "next"),
    *("completed", "in_progress", "blocked", "key_files", "pause_reason", "labels"),
)
_KINDS = [f"kind:{name}" for name in KINDS]
_SUPERSEDED, _ARCHIVED = "superseded", "archived"
_BLOB = re.compile(r"@[0-9a-f]{40,64}\b")


@dataclass(frozen=True)
class SearchHit:
    id: str
    kind: str
    title: str
    score: float
    snippet: str
    path: str
    scope: str


class RecordCorpus:
    """Every readable record as a document, keyed by its path."""

    def __init__(self, store: Store) -> None:
        self._records = store.records

    def stamp(self) -> str:
        return self._records.catalog.stamp(*KINDS.values())

    def versions(self) -> Mapping[str, str]:
        return {
            path: digest + self._withheld.get(path, "")
            for kind in KINDS.values()
            for path, digest in self._records.digests(kind).items()
        }

    def load(self, keys: Sequence[str], /) -> Iterator[Document]:
        for path in keys:
            if record := self._records.at_path(path):
                yield document_of(record, self._withheld.get(path))

    @cached_property
    def _withheld(self) -> dict[str, str]:
        """The label of each record that another record keeps out of search."""
        archived = dict.fromkeys(Archive(self._records).paths(), _ARCHIVED)
        return archived | dict.fromkeys(superseded(self._records), _SUPERSEDED)


def search(
    store: Store,
    query: str,
    *,
    kinds: Sequence[str] = (),
    types: Sequence[str] = (),
    tags: Sequence[str] = (),
    statuses: Sequence[str] = (),
    include_archived: bool = False,
    limit: int = 10,
    personal: Sequence[Store] = (),
) -> list[SearchHit]:
    """Best first, without superseded memories. `memory.search` adds the mark on stale ones.

    The `personal` stores are searched too. A hit's path is within the store of its scope.
    """
    require = [
        [f"kind:{_named_kind(name).name}" for name in kinds],
        [f"type:{fold(each)}" for each in types],
        [f"tag:{each.casefold()}" for each in tags],
        [f"status:{fold(each)}" for each in statuses],
    ]
    require = [group for group in require if group]
    exclude = [_SUPERSEDED] if include_archived else [_SUPERSEDED, _ARCHIVED]
    # A key is a path, which starts with the store's folder; a personal one has its scope in front.
    stores = {"": store} | {each.scope: each for each in personal}
    encoded = not kinds or set(RECALLED_KINDS).intersection(map(_named_kind, kinds))
    hits = record_index(store).search(
        RecordCorpus(store),
        query,
        # Room for the checkpoints that only repeat a session.
        limit=limit + len(store.records.digests(CHECKPOINT)),
        require=require,
        exclude=exclude,
        kinds=_KINDS,
        beside={each.scope: (record_index(each), RecordCorpus(each)) for each in personal},
        closeness=partial(_closeness, stores, query) if encoded else None,
    )
    scored = {hit.key: hit.score for hit in hits}
    for name, each in stores.items():
        if named := _named_by_id(each, query, require):
            scored.pop(name + named.path, None)
            scored = {name + named.path: max([1.0, *scored.values()]), **scored}
    repeats = _repeated_summaries(store, scored)
    found: list[SearchHit] = []
    for key, score in scored.items():
        if key in repeats or len(found) >= limit:
            continue
        name = key.partition(STORE_FOLDER)[0]
        if record := stores[name].records.at_path(key.removeprefix(name)):
            found.append(_hit(record, score, query, stores[name].scope))
    return found


def _repeated_summaries(store: Store, paths: Collection[str]) -> set[str]:
    """The checkpoints among these hits whose summary is that of a session among them."""

    def summaries(kind: Kind) -> dict[str, str]:
        own = (path for path in paths if path.startswith(f"{kind.path}/"))
        records = filter(None, (store.records.at_path(path) for path in own))
        return {record.path: record.body.strip() for record in records}

    told = set(summaries(SESSION).values()) - {""}
    return {path for path, text in summaries(CHECKPOINT).items() if text in told} if told else set()


def record_index(store: Store) -> "Index":
    from copilot_git.search.index import Index

    model = model_in_use(store)
    _say_once_if_keywords_only(store.in_scope(TEAM), model)
    seed = store.seed_folder and store.seed_folder / "search"
    return Index(store.cache_folder / "search", model, store.progress, seed=seed)


def update_index(store: Store) -> None:
    if any(store.records.digests(kind) for kind in KINDS.values()):
        record_index(store).update(RecordCorpus(store))


def encoder_in_use(store: Store) -> "Encoder | None":
    name = chosen_encoder(store.cache_folder)
    files = find_encoder(name) if name else None
    if files is None:
        return None
    from copilot_git.search.encoder import Encoder

    return Encoder(files)


def chosen_encoder(cache_folder: Path | None = None) -> str | None:
    """None if the user turned it off, or keeps the model in a folder and so may be offline."""
    name = user_settings(cache_folder).text("encoder")
    if not name:
        return None if named_folder(chosen_model(cache_folder)) else DEFAULT_ENCODER
    return None if name.casefold() in ("off", "false", "no", "none") else name


def _closeness(stores: Mapping[str, Store], query: str) -> dict[str, float]:
    """The sentence encoder's cosine of the query with each memory and pattern."""
    team = stores[""]
    has_any = len(stores) > 1 or any(next(team.records.select(k), None) for k in RECALLED_KINDS)
    encoder = encoder_in_use(team) if has_any else None
    if not encoder or not encoder.understands(query):
        return {}
    from copilot_git.search.encoder import Unusable
    from copilot_git.search.vectors import record_vectors

    cosines: dict[str, float] = {}
    try:
        vector = encoder.encode(query)
        for name, store in stores.items():
            vectors = record_vectors(store, encoder)
            vectors.add()
            cosines |= {name + path: each for path, each in vectors.cosines(vector).items()}
    except Unusable as error:
        team.warn(str(error))
    return cosines


def model_in_use(store: Store) -> Model | None:
    return find_model(chosen_model(store.cache_folder))


def chosen_model(cache_folder: Path | None = None) -> str:
    """The hub id or folder that the user's own settings name, or else the default."""
    return user_settings(cache_folder).text("model") or DEFAULT_MODEL


def _say_once_if_keywords_only(store: Store, model: Model | None) -> None:
    """Once in a clone, and again only if a model comes and goes: agents search all day."""
    notices = store.local.collection("notices")
    missing = None if model else chosen_model(store.cache_folder)
    if notices.get("missing-model") == missing:
        return
    if missing:
        store.warn(f"searching by keywords only, as {missing} is not here; run `tc model fetch`")
    with suppress(OSError):
        notices.put("missing-model", missing)


def _named_kind(name: str) -> Kind:
    for kind in KINDS.values():
        if fold(name) in map(fold, (kind.name, kind.noun, kind.folder)):
            return kind
    raise Invalid(f"'{name}' is not a kind of record; use one of {', '.join(KINDS)}")


def _named_by_id(store: Store, query: str, require: list[list[str]]) -> Record | None:
    word = query.strip()
    if "-" not in word or ids.id_fault(word):
        return None
    for kind in KINDS.values():
        record = store.records.find(kind, word)
        if record and record.id.casefold() == word.casefold():
            if record.path in superseded(store.records):
                return None
            labels = set(_labels(record))
            return record if all(labels.intersection(group) for group in require) else None
    return None


def _labels(record: Record) -> tuple[str, ...]:
    fields = record.fields
    single = [f"{key}:{fold(fields[key])}" for key in ("type", "status") if fields.get(key)]
    tags = [f"tag:{tag.casefold()}" for tag in fields.get("tags") or fields.get("labels", ())]
    return (f"kind:{record.kind.name}", *single, *tags)


def _text(record: Record) -> str:
    values = [record.fields.get(key) for key in _SEARCHED]
    if record.kind.name == "wp":
        values += [record["type"], record["agent"]]
    words = [", ".join(value) if isinstance(value, list) else value for value in values if value]
    return "\n\n".join([record.body, *(_BLOB.sub("", each) for each in words)]).strip()


def document_of(record: Record, withheld: str | None) -> Document:
    # These titles are ours, not the writer's, and would match every query about them.
    title = "" if record.kind in (EVENT, CHECKPOINT) else record.title
    labels = (*_labels(record), withheld) if withheld else _labels(record)
    return Document(record.path, title, _text(record), labels)


def _hit(record: Record, score: float, query: str, scope: str) -> SearchHit:
    from copilot_git.search.snippets import first_snippet

    title = record.title
    if record.kind is EVENT:
        title = f"{record['action']} on {ids.subject_of(record.path)}"
    # The best passage is in the body, unless only the title or a field matched.
    texts = [text for text in (record.body, record.title, _text(record)) if text]
    snippet = first_snippet(texts, query)
    return SearchHit(record.id, record.kind.name, title, score, snippet, record.path, scope)
