"""What an agent is told unasked. The hooks, `tc recall`, MCP and Python all come through here."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from copilot_git.errors import Invalid
from copilot_git.memory.citations import Lines
from copilot_git.memory.scopes import scopes
from copilot_git.patterns.pending import NOT_ACCEPTED, is_pending
from copilot_git.recall.candidates import Chosen
from copilot_git.recall.files import Focus, on_files
from copilot_git.store.kinds import PATTERN, RECALLED_KINDS
from copilot_git.store.places import PRIVATE
from copilot_git.store.store import Store

if TYPE_CHECKING:
    from copilot_git.memory.marks import Marks

_MOST_ON_FILES = 5


class Recalled(NamedTuple):
    """`type` is a memory's type, or `pattern`. `reason` says what brought it up.

    Not a dataclass, since importing that module would add a tenth to each read of a file.
    """

    id: str
    type: str
    content: str
    reason: str
    scope: str
    stale: bool
    path: str
    stale_reason: str = ""
    review: str = ""
    contradicts: tuple[str, ...] = ()

    def if_set(self) -> tuple[str, ...]:
        return "stale_reason", "review", "contradicts"


def recall(
    store: Store, text: str = "", *, files: Sequence[str] = (), failure: bool = False
) -> list[Recalled]:
    """What applies to a prompt and to files, best first: often nothing.

    A file may be PATH:LINE or PATH:FIRST-LAST. With `failure`, the text is the output of a
    command that failed.
    """
    from copilot_git.memory.typed_paths import repository_place

    paths: dict[str, list[Lines]] = {}
    for path, lines in (repository_place(store, each) for each in files):
        paths.setdefault(path, []).extend(filter(None, [lines]))
    if folder := next((each for each in paths if (store.repository.root / each).is_dir()), None):
        raise Invalid(f"{folder} is a folder; name a file, or use `tc memory list --for {folder}`")
    return recall_new(store, text, paths, failure=failure, is_new=lambda _: True)


def recall_new(
    store: Store,
    text: str,
    paths: Mapping[str, Focus],
    *,
    failure: bool,
    is_new: Callable[[Chosen], bool],
) -> list[Recalled]:
    """For a conversation, which has heard some already. `paths` are from the repository's root.

    A file's next memories take the place of those that were told. A text's do not, since they
    would be worse.
    """
    stores = list(scopes(store))
    found: dict[tuple[Store, str], Chosen] = {}
    for each in on_files(stores, paths) if paths else ():
        if len(found) < _MOST_ON_FILES and is_new(each):
            found[each.store, each.record.path or each.record.id] = each
    for each in _on_text(stores, text, failure=failure) if text.strip() else ():
        if is_new(each):
            found.setdefault((each.store, each.record.path), each)
    if not found:
        return []
    from copilot_git.memory.marks import Marks

    marks = Marks(store)
    recalled = [_recalled(each, marks) for each in found.values()]
    if marks.is_behind:
        from copilot_git.recall.update import start_update

        start_update(store.repository)
    return recalled


def _on_text(stores: Sequence[Store], text: str, *, failure: bool) -> list[Chosen]:
    from copilot_git.recall.evidence import is_worth_a_search
    from copilot_git.recall.failures import Failure, read_failure

    said = read_failure(text) if failure else Failure(text, "")
    records = (
        each for store in stores for kind in RECALLED_KINDS for each in store.records.select(kind)
    )
    if not any(map(is_worth_a_search, said)) or not next(records, None):
        return []
    from copilot_git.recall.library import Library
    from copilot_git.recall.texts import on_failure, on_prompt

    library = Library(stores)
    chosen = on_failure(library, said) if failure else on_prompt(library, text)
    if library.is_behind:
        from copilot_git.recall.update import start_update

        start_update(stores[0].repository)
    return chosen


def _recalled(chosen: Chosen, marks: "Marks") -> Recalled:
    store, record, reason = chosen
    content, stale = record.whole_text, ""
    if record.kind is PATTERN and record["target"] != "project":
        content = f"({record['target']}) {content}"
    if is_pending(record):
        return Recalled(
            id=record.id,
            type=record.kind.name,
            content=f"({NOT_ACCEPTED}) {content}",
            reason=reason,
            scope=PRIVATE,
            stale=False,
            path="",
        )
    if record.fields.get("cites"):
        from copilot_git.memory.staleness import Staleness

        stale = Staleness(store, [record]).reason(record)
    return Recalled(
        id=record.id,
        type=record.fields.get("type") or record.kind.name,
        content=content,
        reason=reason,
        scope=store.scope,
        stale=bool(stale),
        path=store.location(record.path),
        stale_reason=stale,
        review=marks.review(store, record),
        contradicts=tuple(marks.contradicts(store, record)),
    )
