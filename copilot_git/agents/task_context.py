"""What an agent should know of its task before it starts."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from copilot_git.agents.decisions_and_risks import listed_in_metadata, stated_in
from copilot_git.agents.task_recall import knowledge_lines, recalled, shares_words, task_files
from copilot_git.brief.budget import Line, Section, Sections, fit
from copilot_git.brief.frame import inert
from copilot_git.brief.memory_sections import Recollection
from copilot_git.git.branch import branch_changes
from copilot_git.memory.membership import memories_of
from copilot_git.memory.scopes import Scoped, in_recall, scopes
from copilot_git.search.records import search
from copilot_git.store import ids
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.kinds import (
    INITIATIVE,
    MEMORY,
    PRD,
    TASK,
    WORK_PRODUCT,
    is_in_store,
)
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import Board
from copilot_git.tasks.people import same_agent
from copilot_git.text.tokens import estimate_tokens

_BUDGET = 3000
_SEARCHED, _NEWEST = 3, 5
# What `fit` gives one roomy line of that budget.
_LONGEST_TEXT = _BUDGET // 4
# The moves of a run that carry no feedback from the user.
_ROUTINE_MOVES = ("protocol start", "protocol next", "protocol approve")
_KNOWLEDGE = "Team knowledge (`tc knowledge get PATH`):"
_CHANGED = "Changed files, on this branch:"
_MOST_CHANGED = 15
_QUERY_CHARACTERS = 2000


class TaskContext(NamedTuple):
    """`text` is for the agent; skills are matched against the rest.

    `files` are those that the task plans or names, and `changed` those of its branch.
    """

    task_id: str
    text: str
    summary: str
    files: list[str]
    changed: list[str]


def task_context(
    store: Store, reference: str, *, reader: str, told_targets: Collection[str]
) -> TaskContext:
    """`reader` is the agent, which has been told the pins and the patterns of `told_targets`."""
    records = store.records
    task = records.get(TASK, reference)
    description = "" if task.body.strip() == task.title else task.body
    summary = f"{task.title}\n{description}"[:_QUERY_CHARACTERS]
    prd, parent = records.find(PRD, task["prd"]), records.find(TASK, task["parent"])
    products = _work_products(store, task, parent)
    handed = _handed_over(task, products, reader)
    written = [each for each in (task, *products, parent, prd) if each]
    products = [each for each in products if each is not handed]
    files, changed = task_files(store, task), _changed_files(store)
    applying = recalled(store, summary, files, told_targets)
    shown = {line.record for line in applying}
    found = _memories(store, task, prd, summary)
    remembered = Recollection(each for each in found if each.record.id not in shown)
    log, listing = f"tc log --task {task.id}", f"tc wp list --task {task.id}"
    task_lines = _task_lines(store, task, description, prd, parent)
    last = [_whole_line(handed)] if handed else []
    handoffs, subtasks = _handoffs(store, task), _subtasks(store, task)
    decided, risks = _stated(written, "decision", handed), _stated(written, "risk", handed)
    documents = knowledge_lines(store, task.title, summary)
    changes = [Line("-", path, f"({state})") for path, state in changed.items()]
    sections: Sections = [
        _section("task line", "", f"tc task get {task.id}", task_lines),
        _section("handoff", "Handoffs and notes, newest first:", log, handoffs),
        _section("work product", "The work before yours, whole:", listing, last, is_roomy=True),
        _section("recalled note", "About this task or its files:", "tc recall", applying),
        _section("task decision", "Decided for this task:", listing, decided),
        _section("risk", "Risks:", listing, risks),
        remembered.of_type("decision"),
        _section("work product", "Work products:", listing, list(map(_product_line, products))),
        _section("subtask", "Subtasks:", f"tc task list --parent {task.id}", subtasks),
        remembered.of_type("lesson"),
        _section("document", _KNOWLEDGE, "tc knowledge search", documents),
        _section("changed file", _CHANGED, "git status", changes, most=_MOST_CHANGED),
    ]
    notes = ["`tc wp get ID` shows a work product whole."] if products else []
    if estimate_tokens(" ".join(description.split())) > _LONGEST_TEXT:
        notes.append(f"Read the whole description with `tc task get {task.id}`.")
    text = fit(sections, [], _BUDGET, notes).text
    return TaskContext(task.id, text, summary, files, list(changed))


def _changed_files(store: Store) -> dict[str, str]:
    """Without the store, and with the hosts' and tools' hidden folders last."""
    files = branch_changes(store.repository).files
    paths = (path for path in files if not is_in_store(path))
    return {path: files[path] for path in sorted(paths, key=lambda path: path.startswith("."))}


def _handed_over(task: Record, products: list[Record], reader: str) -> Record | None:
    """Another agent's newest on the task, if it is short enough to save the call that reads it."""
    others = (each for each in products if each["agent"] and not same_agent(each["agent"], reader))
    newest = next((each for each in others if ids.key_of(TASK, each["task"]) == task.key), None)
    if not newest:
        return None
    whole = inert(_whole_line(newest).text)
    return newest if estimate_tokens(whole) <= _LONGEST_TEXT else None


def _section(
    noun: str,
    heading: str,
    command: str,
    lines: list[Line],
    most: int | None = None,
    is_roomy: bool = False,
) -> Section[Line]:
    return Section(f"{noun}s", heading, command, lines, lambda line: line, most, is_roomy)


def _task_lines(
    store: Store, task: Record, description: str, prd: Record | None, parent: Record | None
) -> list[Line]:
    board = Board(store)
    wait = board.waits.first(task)
    facts = {
        "Description:": description,
        "Planned files:": ", ".join(listed_in_metadata(task, "files")),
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
    verdict = f", verdict {product['verdict']}" if product["verdict"] else ""
    return Line(f"- {product.id}", f"({product['type']}{maker}{verdict}) {product.title}")


def _whole_line(product: Record) -> Line:
    line = _product_line(product)
    return line._replace(text=f"{line.text}: {product.body}")


def _handoffs(store: Store, task: Record) -> list[Line]:
    lines = []
    for event in reversed(store.records.events(task)):
        if event["to"]:
            lines.append(Line("-", f"{event['agent']} -> {event['to']}: {event.body}"))
        elif event.body.strip() and event.title not in _ROUTINE_MOVES:
            author = event["agent"] or event["user"]
            by = f" ({author})" if author else ""
            lines.append(Line("-", f"{event['action']}{by}: {event.body}"))
    return lines


def _subtasks(store: Store, task: Record) -> list[Line]:
    board = Board(store)
    parts = store.records.select(TASK, {"parent": task}, by="priority")
    return [Line(f"- {part.id}", part.title, f"({board.status(part)})") for part in parts]


def _stated(written: Sequence[Record], noun: str, whole: Record | None) -> list[Line]:
    """Work that was sent back is stored again, so an agent's older one is marked.

    What is in the work product that is shown `whole` is not said again.
    """
    newest: dict[tuple[str, ...], str] = {}
    sources: dict[str, str] = {}
    for record in sorted(written, key=lambda each: each.created or "", reverse=True):
        newest.setdefault(_series(record), record.id)
    for record in written:
        later = newest[_series(record)]
        source = record.id if later == record.id else f"{record.id}; {later} may replace it"
        for text in stated_in(record, noun):
            sources.setdefault(text, source)
    shown = stated_in(whole, noun) if whole else []
    return [Line("-", text, f"({source})") for text, source in sources.items() if text not in shown]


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
    stores = {each.scope: each for each in scopes(store)}
    personal = [each for each in stores.values() if each is not store]
    found: list[Scoped] = []
    for type in ("decision", "lesson"):
        # Without any, the search index need not be loaded.
        if any(next(each.records.select(MEMORY, {"type": type}), None) for each in stores.values()):
            for hit in search(
                store, query, kinds=[MEMORY.name], types=[type], limit=_SEARCHED, personal=personal
            ):
                record = stores[hit.scope].records.at_path(hit.path)
                if record and shares_words(task.title, record.whole_text, least=1):
                    found.append(Scoped(stores[hit.scope], record))
            newest = [memory for memory in reversed(own) if memory["type"] == type][:_NEWEST]
            found += in_recall(store, newest)
    distinct = {(each.store, each.record.path): each for each in found}
    return [each for each in distinct.values() if not each.record["pinned"]]
