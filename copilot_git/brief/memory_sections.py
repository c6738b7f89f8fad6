"""The parts of a brief that recall what was learned."""

from collections.abc import Collection, Iterable, Sequence

from copilot_git import globs
from copilot_git.brief.budget import Line, Section
from copilot_git.memory.citations import globs_of
from copilot_git.memory.marks import Marks
from copilot_git.memory.scopes import Scoped
from copilot_git.memory.staleness import Staleness
from copilot_git.patterns.general_rules import general_rules
from copilot_git.patterns.pattern import pattern_of, pattern_records, ranked
from copilot_git.store.kinds import PATTERN, is_in_store
from copilot_git.store.places import TEAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.store.unreviewed import NOT_REVIEWED, Unreviewed

_HOW_TO_USE = "Keep to the learned patterns that apply, unless the user asks otherwise."
_UNREVIEWED = f"What is {NOT_REVIEWED} is unmerged and unapproved: ask before it weakens a check."
_HOW_TO_USE_OWN = "Keep to the user's own rules, unless they ask otherwise."

_NEWEST_LESSONS = 3
_ABOUT_A_FILE = "tc memory list --for FILE"


def patterns(
    store: Store, targets: Sequence[str] = (), *, with_ids: bool = False
) -> Section[Record]:
    """All of them, or with `targets` only theirs, in that order."""

    marks = Marks(store)

    def line(record: Record) -> Line:
        text = _target_label(record) + pattern_of(record).text
        return Line(
            f"- {record.id}" if with_ids else "-", text, marks.text(store, record), record.id
        )

    groups = [pattern_records(store, target) for target in targets]
    found = [
        record
        for group in groups or [list(store.records.select(PATTERN))]
        for record in ranked(store, group)
    ]
    return Section("learned patterns", "Learned patterns:", f"ls {PATTERN.path}", found, line)


def pending_section(store: Store, targets: Sequence[str] = ()) -> Section[Record]:
    """This clone's rules that wait for review, and hold for every file; or only `targets`'."""

    def line(record: Record) -> Line:
        return Line("-", _target_label(record) + record.title)

    found = general_rules(store, targets)
    heading = "The user's own rules, not yet accepted:"
    command = "tc correction list --status pending"
    return Section("pending rules", heading, command, found, line, whole=f"{command} --json")


def _target_label(pattern: Record) -> str:
    return "" if pattern["target"] == "project" else f"({pattern['target']}) "


def how_to_use(store: Store, learned: Section[Record], own: Section[Record]) -> list[str]:
    """Our own words on these patterns and pending rules, if there are any."""
    notes = [_HOW_TO_USE] * bool(learned.entries) + [_HOW_TO_USE_OWN] * bool(own.entries)
    return notes + [_UNREVIEWED] * any(map(Unreviewed(store).mark, learned.entries))


class Recollection:
    """Shares out memories, given newest first, so that each is in one section."""

    def __init__(self, memories: Iterable[Scoped]) -> None:
        self._left = list(memories)
        self._marks: Marks | None = None
        self._staleness = {
            store: Staleness(store, (each.record for each in self._left if each.store is store))
            for store in {each.store for each in self._left}
        }

    def pinned(self) -> Section[Scoped]:
        """Call this first, so that no other section takes a pinned memory."""
        found = [each for each in self._left if each.record["pinned"]]
        section = self._take("pinned memories", "Pinned:", "tc memory list --pinned", found)
        section.is_roomy = section.is_pinned = True
        return section

    def about_changed_files(self) -> Section[Scoped]:
        """The newest lessons are left to their own section, which ranks higher. Ask that later."""
        newest = [each for each in self._left if each.record["type"] == "lesson"][:_NEWEST_LESSONS]
        citing = [each for each in self._left if each.record["cites"] and each not in newest]
        changed = self._staleness[citing[0].store].files.uncommitted if citing else {}
        found = [each for each in citing if self._cites(each, changed)]
        return self._take("changed-file memories", "About the changed files:", _ABOUT_A_FILE, found)

    def about_this_branch(self, *, with_uncommitted: bool) -> Section[Scoped]:
        """Those that cite a file it changed, then those it added, then those whose globs match."""
        found: list[Scoped] = []
        if self._left:
            from copilot_git.git.branch import branch_changes

            files, is_default = branch_changes(self._left[0].store.repository)
            code = {path for path in files if not is_in_store(path)}
            found += (each for each in self._left if code and self._cites(each, code))
            found += (
                each
                for each in (self._left if with_uncommitted or not is_default else [])
                if each.store.scope == TEAM and files.get(each.record.path) == "added"
            )
            applied = {glob for each in self._left for glob in globs_of(each.record)}
            met = {glob for glob in applied if any(globs.matches([glob], path) for path in code)}
            found += (each for each in self._left if met.intersection(globs_of(each.record)))
        found = list(dict.fromkeys(found))
        return self._take("branch memories", "About this branch:", _ABOUT_A_FILE, found)

    def of_type(self, type: str) -> Section[Scoped]:
        found = [each for each in self._left if each.record["type"] == type]
        return self._take(f"{type}s", f"{type.title()}s:", f"tc memory list --type {type}", found)

    def the_rest(self) -> Section[Scoped]:
        return self._take("other memories", "Other memories:", "tc memory list", self._left)

    def _cites(self, memory: Scoped, paths: Collection[str]) -> bool:
        return any(path in paths for path in self._staleness[memory.store].paths(memory.record))

    def _take(self, noun: str, heading: str, command: str, found: list[Scoped]) -> Section[Scoped]:
        taken = set(found)
        self._left = [each for each in self._left if each not in taken]
        return Section(noun, heading, command, found, self._line)

    def _line(self, scoped: Scoped) -> Line:
        store, memory = scoped
        self._marks = self._marks or Marks(store)
        marks = self._marks.text(store, memory, self._staleness[store].reason(memory))
        scope = "" if store.scope == TEAM else f" ({store.scope})"
        return Line(f"- {memory.id}{scope}", memory.whole_text, marks, memory.id)
