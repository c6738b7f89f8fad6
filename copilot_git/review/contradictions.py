"""The contradictions that a range adds, as they would stand once it is merged."""

from collections.abc import Iterator
from dataclasses import dataclass

from copilot_git.git.history import paths_changed
from copilot_git.git.objects import Objects
from copilot_git.review.pairs import Pair, changed_pairs
from copilot_git.review.secrets import Masker
from copilot_git.store.kinds import MEMORY, PATTERN, RECALLED_KINDS, STORE_FOLDER
from copilot_git.store.record import Record
from copilot_git.store.records import Records
from copilot_git.store.sources import Revision
from copilot_git.store.store import Store
from copilot_git.store.successors import superseded


@dataclass(frozen=True)
class AddedContradiction:
    """The range adds, changes or revives `id`. `on_base` says that `other` came to the base since.

    `text` and `other_text` are the two sentences.
    """

    id: str
    path: str
    text: str
    other: str
    other_path: str
    other_text: str
    on_base: bool


def gained_by_base(
    objects: Objects, before: Revision, fork: str | None, tip: str | None
) -> list[Pair]:
    """What the base has changed in the store since the branch left it at `fork`."""
    if tip is None or tip == fork:
        return []
    changed = paths_changed(objects.repository, fork, tip, STORE_FOLDER)
    folders = (f"{MEMORY.path}/", f"{PATTERN.path}/")
    paths = (path for path in changed if path.startswith(folders))
    return changed_pairs(before, Revision.of_store(objects, tip), paths)


def added_contradictions(
    store: Store, records: Records, own: list[Pair], gained: list[Pair], mask: Masker
) -> list[AddedContradiction]:
    """`records` are those after the range, and `own` its changes."""
    from copilot_git.memory.contradictions import Contradictions, can_contradict, statements_of
    from copilot_git.text.opposition import opposed

    touched = {version.path for pair in own for version in pair if version}
    gained = [pair for pair in gained if pair.latest.path not in touched]
    theirs = [each for pair in gained if (each := _stating(pair.records[1]))]
    replaced = {each.path for each in _superseded_by(theirs, records)}
    replaced |= superseded(records).keys()
    without = replaced | {version.path for pair in gained for version in pair if version}
    theirs = _live(theirs, replaced, records)
    contradictions = Contradictions(store, records, without, theirs)

    earlier = {pair.latest.path: pair.records[0] for pair in own}
    ours = {each.path: each for pair in own if (each := _stating(pair.records[1]))}
    for each in _superseded_by([each for each in earlier.values() if each], records):
        ours[each.path], earlier[each.path] = each, None

    def stood_before(one: Record, other: Record) -> bool:
        was, other_was = (_stating(earlier.get(each.path, each)) for each in (one, other))
        if not was or not other_was or not can_contradict(was, other_was):
            return False
        return opposed(statements_of(was), statements_of(other_was)) is not None

    found: dict[frozenset[str], AddedContradiction] = {}
    for record in sorted(ours.values(), key=lambda each: (each.sort_time, each.path))[::-1]:
        for (_, other), *said in () if record.path in without else contradictions.of(store, record):
            if not stood_before(record, other):
                text, other_text = map(mask.text, said)
                added = AddedContradiction(
                    id=record.id,
                    path=record.path,
                    text=text,
                    other=other.id,
                    other_path=other.path,
                    other_text=other_text,
                    on_base=other in theirs,
                )
                found.setdefault(frozenset((record.path, other.path)), added)
    return list(found.values())


def changes_statements(pairs: list[Pair]) -> bool:
    return any(_stating(record) for pair in pairs for record in pair.records)


def _stating(record: Record | None) -> Record | None:
    return record if record and record.kind in RECALLED_KINDS else None


def _superseded_by(successors: list[Record], records: Records) -> Iterator[Record]:
    links = (link for each in successors if each.kind is MEMORY for link in each["supersedes"])
    return filter(None, (records.find(MEMORY, link) for link in links))


def _live(gained: list[Record], replaced: set[str], records: Records) -> list[Record]:
    """Less those that the base, or the branch, has superseded in turn."""
    every = (*gained, *records.select(MEMORY)) if gained else ()
    links = {link.casefold() for each in every for link in each.fields.get("supersedes", ())}
    return [
        each for each in gained if each.path not in replaced and each.id.casefold() not in links
    ]
