"""Bring an index's files up to date with its corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from copilot_git.progress import Progress
from copilot_git.search.documents import Corpus, Document
from copilot_git.search.segments import BODY, EXACT, LABEL, TITLE, Entry, Passages, pack
from copilot_git.search.storage import Damaged, Manifest, SegmentFile, Storage
from copilot_git.store.patience import Patience
from copilot_git.text.terms import count_each, count_terms, exact_terms, split_words, word_terms

if TYPE_CHECKING:
    from copilot_git.search.embedder import Embedder

# A segment of this weight holds about 2,500 tasks; it bounds the memory of an update.
_FULL_SEGMENT = 1_000_000
_MERGE_AT = 8
_LOAD_BATCH = 100
_PROGRESS_FROM = 200
# Indexing a document takes about as long as reading this many records.
DOCUMENT_COST = 20


def update(
    storage: Storage,
    corpus: Corpus,
    embedder: "Embedder | None",
    progress: Progress | None,
    patience: Patience,
) -> Manifest:
    """Index what has changed, and what any damaged segment held. Hold the storage's lock."""
    # Read the stamp before the versions, so that the next call notices a change made meanwhile.
    stamp = corpus.stamp()
    missing = dict(corpus.versions())
    files = [file for file in storage.read_manifest().files if _retain(storage, file, missing)]
    patience.spend(DOCUMENT_COST * len(missing))
    for file in _write(storage, _entries(corpus, missing, embedder, progress)):
        files.append(file)
        # Save progress, so that a rebuild that is killed can resume.
        storage.write_manifest(Manifest(None, files))
    while group := _due_for_merge(files):
        entries = (entry for file in group for entry in storage.read_segment(file).entries())
        files = [file for file in files if file not in group] + list(_write(storage, entries))
    manifest = Manifest(stamp, files)
    storage.write_manifest(manifest)
    storage.remove_unlisted()
    return manifest


def _retain(storage: Storage, file: SegmentFile, missing: dict[str, str]) -> bool:
    """Take a segment's current documents out of `missing`; say whether it has any."""
    try:
        segment = storage.read_segment(file)
    except Damaged:
        return False
    file.deleted = []
    for number, (key, version) in enumerate(zip(segment.keys, segment.versions(), strict=True)):
        # A deleted entry counts again when its version returns, as on switching branches.
        if missing.get(key) == version:
            del missing[key]
        else:
            file.deleted.append(number)
    return len(file.deleted) < file.documents


def _entries(
    corpus: Corpus,
    versions: Mapping[str, str],
    embedder: "Embedder | None",
    progress: Progress | None,
) -> Iterator[Entry]:
    keys = sorted(versions)
    for start in range(0, len(keys), _LOAD_BATCH):
        batch = keys[start : start + _LOAD_BATCH]
        for document in corpus.load(batch):
            yield _entry(document, versions[document.key], embedder)
        if progress and len(keys) >= _PROGRESS_FROM:
            progress("Indexing", start + len(batch), len(keys))


def _entry(document: Document, version: str, embedder: "Embedder | None") -> Entry:
    text = f"{document.title}\n\n{document.text}"
    words = split_words(text)
    fields = {
        TITLE: count_terms(document.title),
        BODY: count_each(words, word_terms),
        EXACT: count_each(words, exact_terms),
        LABEL: dict.fromkeys(document.labels, 1),
    }
    return Entry(document.key, version, fields, embedder.passages(text) if embedder else Passages())


def _write(storage: Storage, entries: Iterable[Entry]) -> Iterator[SegmentFile]:
    batch: list[Entry] = []
    weight = 0
    for entry in entries:
        batch.append(entry)
        weight += entry.weight
        if weight >= _FULL_SEGMENT:
            yield storage.write_segment(pack(batch), len(batch), weight)
            batch, weight = [], 0
    if batch:
        yield storage.write_segment(pack(batch), len(batch), weight)


def _due_for_merge(files: list[SegmentFile]) -> list[SegmentFile]:
    """A segment that is mostly deleted, or else too many segments of about one size."""
    tiers: dict[int, list[SegmentFile]] = defaultdict(list)
    for file in files:
        if len(file.deleted) > file.documents * 0.75:
            return [file]
        if file.weight < _FULL_SEGMENT:
            tiers[file.weight.bit_length() // 3].append(file)
    return next((tier for tier in tiers.values() if len(tier) >= _MERGE_AT), [])
