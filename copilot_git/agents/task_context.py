"""What an agent should know of its task before it starts."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from copilot_git.brief.budget import Line, Section, Sections, fit
from copilot_git.brief.memory_sections import Recollection
from copilot_git.git.branch import branch_changes
from copilot_git.markdown.fences import marked_lines
from copilot_git.markdown.sections import split_sections
from copilot_git.memory.membership import memories_of
from copilot_git.memory.scopes import Scoped, in_recall, scopes
from copilot_git.search.records import search
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.kinds import INITIATIVE, MEMORY, PRD, STORE_FOLDER, TASK, WORK_PRODUCT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import Board

_BUDGET = 3000
_SEARCHED, _NEWEST = 3, 5
_QUERY_CHARACTERS = 2000
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)])[ \t]+")
_NOTHING = re.compile(r"(?i)\W*(?:none|n/a|nothing)?\W*")
_TABLE_RULE = re.compile(r"[\s|:-]+")
_LONGEST_TITLE = 4


class TaskContext(NamedTuple):
    """`text` is for the agent; `summary` and `files` are what skills are matched against."""

    task_id: str
    text: str
    summary: str
    files: list[str]


def task_context(store: Store, reference: str) -> TaskContext:
    records = store.records
    task = records.get(TASK, reference)
    summary = f"{task.title}\n{task.body}"[:_QUERY_CHARACTERS]
    prd, parent = records.find(PRD, task["prd"]), records.find(TASK, task["parent"])
    products = _work_products(store, task, parent)
    written = [each for each in (task, *products, parent, prd) if each]
    planned, on_branch = _listed_in_metadata(task, "files"), branch_changes(store.repository).files
    changed = {
        path: state for path, state in on_branch.items() if not path.startswith(f"{STORE_FOLDER}/")
    }
    remembered = Recollection(_memories(store, task, prd, summary))
    log, listing = f"tc log --task {task.id}", f"tc wp list --task {task.id}"
    files = [Line("-", path, f"({state})") for path, state in changed.items()]
    sections: Sections = [
        _section("task line", "", f"tc task get {task.id}", _task_lines(store, task, prd, parent)),
        _section("handoff", "Handoffs and notes, newest first:", log, _handoffs(store, task)),
        _section("task decision", "Decided for this task:", listing, _stated(written, "decision")),
        _section("risk", "Risks:", listing, _stated(written, "risk")),
        remembered.of_type("decision"),
        _section("work product", "Work products:", listing, list(map(_product_line, products))),
        _section(
            "subtask", "Subtasks:", f"tc task list --parent {task.id}", _subtasks(store, task)
        ),
        remembered.of_type("lesson"),
        _section("changed file", "Changed files, on this branch:", "git status", files),
    ]
    notes = ["Read a work product whole with `tc wp get ID`."] if products else []
    text = fit(sections, [], _BUDGET, notes).text
    return TaskContext(task.id, text, summary, list(dict.fromkeys([*planned, *changed])))


def _section(noun: str, heading: str, command: str, lines: list[Line]) -> Section[Line]:
    return Section(f"{noun}s", heading, command, lines, lambda line: line)


def _task_lines(
    store: Store, task: Record, prd: Record | None, parent: Record | None
) -> list[Line]:
    board = Board(store)
    wait = board.waits.first(task)
    facts = {
        "Description:": task.body,
        "Planned files:": ", ".join(_listed_in_metadata(task, "files")),
        "Waits for:": ", ".join(wait.on) if wait else "",
    }
    return [
        Line(f"Task {task.id} ({board.status(task)}):", task.title),
        *(Line(label, text) for label, text in facts.items() if text.strip()),
        *(Line(f"Part of {each.id}:", each.title) for each in (parent, prd) if each),
    ]


def _work_products(store: Store, task: Record, parent: Record | None) -> list[Record]:
    """Its own, the specifications that it comes from, and those of the tasks that it builds on."""
    records = store.records
    found = list(records.select(WORK_PRODUCT, {"task": task}, newest_first=True))
    found += filter(None, (records.find(WORK_PRODUCT, each) for each in task["specifications"]))
    for earlier in filter(None, (parent, *(records.find(TASK, d) for d in task["depends_on"]))):
        found += records.select(WORK_PRODUCT, {"task": earlier}, newest_first=True)
    return list({each.path: each for each in found}.values())


def _product_line(product: Record) -> Line:
    maker = f" by {product['agent']}" if product["agent"] else ""
    return Line(f"- {product.id}", f"({product['type']}{maker}) {product.title}")


def _handoffs(store: Store, task: Record) -> list[Line]:
    lines = []
    for event in reversed(store.records.events(task)):
        if event["to"]:
            lines.append(Line("-", f"{event['agent']} -> {event['to']}: {event.body}"))
        elif event.body.strip():
            author = event["agent"] or event["user"]
            by = f" ({author})" if author else ""
            lines.append(Line("-", f"{event['action']}{by}: {event.body}"))
    return lines


def _subtasks(store: Store, task: Record) -> list[Line]:
    board = Board(store)
    parts = store.records.select(TASK, {"parent": task}, by="priority")
    return [Line(f"- {part.id}", part.title, f"({board.status(part)})") for part in parts]


def _stated(written: Sequence[Record], noun: str) -> list[Line]:
    """Work that was sent back is stored again, so an agent's older one is marked."""
    newest: dict[tuple[str, ...], str] = {}
    sources: dict[str, str] = {}
    for record in sorted(written, key=lambda each: each.created or "", reverse=True):
        newest.setdefault(_series(record), record.id)
    for record in written:
        later = newest[_series(record)]
        source = record.id if later == record.id else f"{record.id}; {later} may replace it"
        for text in statements(record, noun):
            sources.setdefault(text, source)
    return [Line("-", text, f"({source})") for text, source in sources.items()]


def _series(record: Record) -> tuple[str, ...]:
    if record.kind is WORK_PRODUCT and record["agent"]:
        return record["task"], record["agent"], record["type"]
    return (record.path,)


def _memories(store: Store, task: Record, prd: Record | None, query: str) -> list[Scoped]:
    """The decisions and lessons that a search for the task finds, then its initiative's newest.

    Pinned ones are left out, since an agent gets those with or without a task.
    """
    records = store.records
    link = task["initiative"] or (prd["initiative"] if prd else None)
    initiative = records.find(INITIATIVE, link) or current_initiative(store)
    own = memories_of(store, initiative) if initiative else []
    stores = dict(scopes(store))
    personal = [each for each in stores.values() if each is not store]
    found: list[Scoped] = []
    for type in ("decision", "lesson"):
        # Without any, the search index need not be loaded.
        if any(next(each.records.select(MEMORY, {"type": type}), None) for each in stores.values()):
            for hit in search(
                store, query, kinds=[MEMORY.name], types=[type], limit=_SEARCHED, personal=personal
            ):
                if record := stores[hit.scope].records.at_path(MEMORY, hit.path):
                    found.append(Scoped(stores[hit.scope], record))
            newest = [memory for memory in reversed(own) if memory["type"] == type][:_NEWEST]
            found += in_recall(store, newest)
    distinct = {(each.store, each.record.path): each for each in found}
    return [each for each in distinct.values() if not each.record["pinned"]]


def statements(record: Record, noun: str) -> list[str]:
    """Those under a heading such as `Key risks`, after a label such as `Risk:`, or in metadata."""
    found = _listed_in_metadata(record, f"{noun}s")
    label = re.compile(rf"(?i)[*_]*(?:\w+ )?{noun}s?[*_]*:[*_]*\s*")
    inside = 0
    for section in split_sections(record.body):
        if inside and section.level > inside:
            found.append(f"{section.title}: {' '.join(_items(section.body))}")
            continue
        words = re.findall(r"[^\W\d]+", section.title.lower())
        named = len(words) <= _LONGEST_TITLE and not {noun, f"{noun}s"}.isdisjoint(words)
        # `# Risk scoring` is the document's title and lists no risks, but `# Risks` does.
        inside = section.level if named and (section.level > 1 or len(words) == 1) else 0
        if inside:
            found += _items(section.body)
        else:
            found += _labelled(section.body, label)
    return [text for text in found if not _NOTHING.fullmatch(text)]


def _listed_in_metadata(record: Record, key: str) -> list[str]:
    value = record.metadata.get(key)
    items = value if isinstance(value, list) else [value]
    return [
        item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
        for item in items
        if item
    ]


def _labelled(text: str, label: re.Pattern[str]) -> Iterator[str]:
    """What follows `Risk:` on its line or, if nothing does, the list below it."""
    listing = False
    for item, is_bullet in _blocks(text):
        if found := label.match(item):
            listing = found.end() == len(item)
            yield item[found.end() :]
        elif listing and is_bullet:
            yield item
        else:
            listing = False


def _items(text: str) -> list[str]:
    return [item for item, _ in _blocks(text)]


def _blocks(text: str) -> list[tuple[str, bool]]:
    """Each paragraph, list item or table row on one line, and whether it is a list item."""
    blocks: list[tuple[list[str], bool]] = []
    after_gap = True
    for line, is_prose in marked_lines(text):
        if not is_prose or not line.strip():
            after_gap = True
        elif _TABLE_RULE.fullmatch(line):
            if "|" in line and not after_gap:
                blocks.pop()  # the table's header
            after_gap = True
        elif blocks and (line[0].isspace() or not (after_gap or _starts_block(line))):
            blocks[-1][0].append(line.strip())
            after_gap = False
        else:
            bullet = _BULLET.match(line.lstrip())
            blocks.append(
                ([line.lstrip()[bullet.end() if bullet else 0 :].strip("| ")], bool(bullet))
            )
            after_gap = False
    return [(" ".join(lines), is_bullet) for lines, is_bullet in blocks]


def _starts_block(line: str) -> bool:
    return bool(_BULLET.match(line) or re.match(r"\||[*_]*\w+(?: \w+)?[*_]*:", line))
