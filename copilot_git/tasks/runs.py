"""A run's stages, fixed when it starts, and the replay of its moves.

Each move names the one before it, so their order owes nothing to the machines' clocks. Where two
branches moved from the same point, equal moves count as one, and otherwise the more cautious wins:
a merge never turns someone's request for changes into an approval.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from copilot_git.store.record import Record
from copilot_git.store.store import Store

DIAGNOSIS, SECURITY, REVIEW, TRIAGE = "diagnosis", "security", "review", "triage"
# Each agent's part in a run, and the type of its work product.
ROLES = {
    **dict.fromkeys(("cco", "sd", "uxd", "uids", "cw"), ("design", "specification")),
    "ta": ("plan", "architecture"),
    "sec": (SECURITY, "security_review"),
    "do": ("deployment", "technical_design"),
    "uid": ("interface", "other"),
    "me": ("implementation", "implementation"),
    "cr": (REVIEW, "code_review"),
    "qa": ("verification", "test_plan"),
    "doc": ("documentation", "documentation"),
    "kc": ("knowledge", "documentation"),
}
NAME = r"\w[\w.:/@-]{0,79}"
ACTION = "protocol"
_MOST_CAUTIOUS_FIRST = ("start", "back", "change", "next", "approve", "skip")
_WITH_FEEDBACK = ("back", "change")
_LISTS = ("work_products", "seen", "tasks")


class Stage(NamedTuple):
    """One copy of the agent runs on each of `models`, in parallel, and each must deliver."""

    agent: str
    name: str
    checkpoint: bool
    models: list[str]

    @property
    def product_type(self) -> str:
        return ROLES[self.agent][1]


class Plan(NamedTuple):
    flow: str
    effort: str
    summary_tokens: int
    design_only: bool
    stages: list[Stage]
    quick: bool


def read_plan(value: Any) -> Plan:
    """Raises ValueError, TypeError or KeyError if it is not a plan: anyone may have written it."""
    stages = [Stage(**stage) for stage in value["stages"]]
    size, design_only = int(value["summary_tokens"]), bool(value["design_only"])
    plan = Plan(value["flow"], value["effort"], size, design_only, stages, bool(value.get("quick")))
    names = [
        plan.flow,
        plan.effort,
        *(word for each in stages for word in (each.name, *each.models)),
    ]
    usable = all(s.agent in ROLES and s.models and isinstance(s.models, list) for s in stages)
    if not stages or not usable or not all(re.fullmatch(NAME, name) for name in names):
        raise ValueError
    return plan


class Move(NamedTuple):
    """One logged step of a run.

    `work_products` are those that completed the stage. `seen` lists all stored since the previous
    move, so that a later stage cannot count them as its own.
    """

    name: str
    after: str | None
    to: int
    plan: Plan | None
    work_products: list[str]
    seen: list[str]
    tasks: list[str]
    id: str
    feedback: str


@dataclass
class Position:
    """Where a run stands. `at` is past the last stage once it is over."""

    task: Record
    plan: Plan
    last_move: str
    at: int = 0
    awaits_approval: bool = False
    changes: int = 0
    feedback: str | None = None
    products: dict[int, list[str]] = field(default_factory=dict)
    skipped: set[int] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)
    tasks_made: list[str] = field(default_factory=list)
    # The moves that lost to another branch's, or that follow one which is not here.
    set_aside: list[str] = field(default_factory=list)

    @property
    def is_over(self) -> bool:
        return self.at >= len(self.plan.stages)

    @property
    def stage(self) -> Stage:
        return self.plan.stages[self.at]

    def products_before(self) -> list[str]:
        return [each for at in range(self.at) for each in self.products.get(at, ())]

    def allows(self, move: Move) -> bool:
        if move.name == "back":
            return 0 <= move.to < self.at
        if move.name in ("approve", "change"):
            return self.awaits_approval
        is_working = not self.is_over and not self.awaits_approval
        if move.name == "next":
            return is_working and bool(move.work_products)
        return move.name == "skip" and self.at + self.awaits_approval < len(self.plan.stages)

    def apply(self, move: Move) -> None:
        if move.name == "next":
            self.products[self.at] = move.work_products
            self.awaits_approval = True
            if not self.stage.checkpoint:
                self._enter(self.at + 1)
        elif move.name == "approve":
            self._enter(self.at + 1)
        elif move.name == "change":
            self._enter(self.at, self.changes + 1, move.feedback)
        elif move.name == "skip":
            left_out = self.at + self.awaits_approval
            self._enter(left_out + 1)
            self.skipped.add(left_out)
            self.products.pop(left_out, None)
        else:
            self._enter(move.to, feedback=move.feedback)

    def _enter(self, at: int, changes: int = 0, feedback: str = "") -> None:
        self.at, self.awaits_approval = min(at, len(self.plan.stages)), False
        self.changes, self.feedback = changes, feedback.strip() or None
        self.products = {stage: made for stage, made in self.products.items() if stage < at}
        self.skipped = {stage for stage in self.skipped if stage < at}


def replay(store: Store, task: Record) -> Position | None:
    """None if no run was started on the task."""
    events = (event for event in store.records.events(task) if event["action"] == ACTION)
    moves = [move for event in events if (move := read_move(store, event))]
    taken = _preferred([move for move in moves if move.plan])
    if not taken or not taken[0].plan:
        return None
    position = Position(task, taken[0].plan, taken[0].id)
    while taken:
        position.last_move = taken[0].id
        for move in taken:
            moves.remove(move)
            position.seen.update(move.seen)
            position.tasks_made += move.tasks
        heads = {move.id for move in taken}
        taken = _preferred([m for m in moves if m.after in heads and position.allows(m)])
        if taken:
            position.apply(_joined(taken))
    # Mark the work products of discarded moves as seen, so that they cannot complete a stage.
    position.seen.update(each for move in moves for each in move.seen)
    position.set_aside = [move.id for move in moves]
    return position


def _preferred(rivals: list[Move]) -> list[Move]:
    """The most cautious move, and those that equal it."""
    rivals = sorted(rivals, key=lambda move: (_MOST_CAUTIOUS_FIRST.index(move.name), move.to))
    return [
        move
        for move in rivals
        if (move.name, move.to, move.plan) == (rivals[0].name, rivals[0].to, rivals[0].plan)
    ]


def _joined(equals: list[Move]) -> Move:
    products = dict.fromkeys(each for move in equals for each in move.work_products)
    feedback = "\n\n".join(dict.fromkeys(move.feedback.strip() for move in equals))
    return equals[0]._replace(work_products=list(products), feedback=feedback)


def read_move(store: Store, event: Record) -> Move | None:
    try:
        said = json.loads(event["metadata"])
        name, after = said["move"], said.get("after")
        made, seen, tasks = (list(map(str, said.get(key, ()))) for key in _LISTS)
        plan = read_plan(said["plan"]) if name == "start" else None
        if name in _MOST_CAUTIOUS_FIRST and isinstance(after, str | None):
            to, feedback = int(said.get("to", 0)), event.body if name in _WITH_FEEDBACK else ""
            return Move(name, after, to, plan, made, seen, tasks, event.id, feedback)
    except (ValueError, TypeError, KeyError, OverflowError):
        pass
    store.warn(f"{event.path} is not a protocol move and is ignored; restore or delete it")
    return None
