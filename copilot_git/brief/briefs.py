"""The briefs: for resuming work, and for one initiative."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from copilot_git.brief import work_sections
from copilot_git.brief.budget import Brief, Line, Sections, fit
from copilot_git.brief.pins import pins
from copilot_git.errors import Invalid
from copilot_git.git.repository import Repository
from copilot_git.initiatives.checkpoints import Standing, standing
from copilot_git.memory.membership import memories_of
from copilot_git.memory.scopes import in_recall, memories_in_recall
from copilot_git.store.current_initiative import current_initiative, find_initiative
from copilot_git.store.kinds import INITIATIVE, STREAM
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.board import Board

if TYPE_CHECKING:
    from copilot_git.brief.memory_sections import Recollection


BUDGETS = {"lean": 150, "full": 370}

_NO_HOOKS = "No git hooks here: run `tc init`."
_NO_INITIATIVE = "No active initiative: `tc initiative start`."


def resume(
    store: Store,
    stream: str | None = None,
    *,
    mode: str | None = None,
    budget: int | None = None,
) -> Brief:
    """Paused work first. A budget without a mode is filled with everything, in order of value."""
    limit = _limit(mode, budget)
    chosen = store.records.get(STREAM, stream) if stream else None
    initiative = store.records.find(INITIATIVE, chosen["initiative"]) if chosen else None
    initiative = initiative or current_initiative(store)
    now, board = standing(store, initiative), Board(store)
    essentials = work_sections.essentials(initiative, now)
    if chosen:
        named = Line("Stream", chosen.title, f"[{chosen['status'][:20]}]")
        essentials.entries = [named, *essentials.entries]
    promised: Sections = [work_sections.paused(board, chosen), essentials]
    promised.append(work_sections.interrupted(store, now.values["saved"]))
    work: Sections = []
    if chosen or not initiative or not _is_lean(mode, budget):
        work += [work_sections.under_way(board, chosen), work_sections.ready(board, chosen)]
    others: Sections = [work_sections.goal(initiative)]
    if _is_lean(mode, budget):
        promised += [work_sections.summary(now), *pins(store)]
    else:
        # The lean brief is asked for most often, and should not load all this.
        from copilot_git.brief.memory_sections import Recollection, patterns, pending_section

        memories = Recollection(memories_in_recall(store))
        promised.append(memories.pinned())
        work.append(memories.about_changed_files())
        promised += [patterns(store), pending_section(store), memories.of_type("lesson")]
        # The full brief promises these too; a budget goes to the work first.
        (promised if mode == "full" else work).extend(_context(memories, now))
        others += [*work_sections.progress(now), memories.the_rest()]
    return fit(promised, work + others, limit, notes_on(store, initiative))


def initiative_brief(
    store: Store,
    reference: str | None = None,
    *,
    mode: str | None = None,
    budget: int | None = None,
) -> Brief:
    """The named initiative, or the current one, with its own memories and the pins."""
    limit, initiative = _limit(mode, budget), find_initiative(store, reference)
    now = standing(store, initiative)
    promised: Sections = [work_sections.essentials(initiative, now)]
    others: Sections = [work_sections.goal(initiative)]
    if _is_lean(mode, budget):
        promised += [work_sections.summary(now), *pins(store)]
    else:
        from copilot_git.brief.memory_sections import Recollection

        own = (each for each in reversed(memories_of(store, initiative)) if not each["pinned"])
        memories = Recollection(in_recall(store, own))
        promised += [*pins(store), memories.of_type("lesson"), *_context(memories, now)]
        others += work_sections.progress(now)
    return fit(promised, others, limit, [] if _has_hooks(store.repository) else [_NO_HOOKS])


def notes_on(store: Store, initiative: Record | None) -> list[str]:
    """What is not set up."""
    return [_NO_HOOKS] * (not _has_hooks(store.repository)) + [_NO_INITIATIVE] * (not initiative)


def _context(memories: "Recollection", now: Standing) -> Sections:
    decisions = memories.of_type("decision")
    return [decisions, work_sections.key_files(now), work_sections.summary(now)]


def _is_lean(mode: str | None, budget: int | None) -> bool:
    return mode == "lean" or (mode is None and budget is None)


def _limit(mode: str | None, budget: int | None) -> int:
    if mode not in (None, *BUDGETS):
        raise Invalid(f"'{mode}' is not a mode; use {' or '.join(BUDGETS)}")
    if budget is not None and budget < 1:
        raise Invalid("the budget must be at least 1 token; try 1000")
    return budget or BUDGETS[mode or "lean"]


def _has_hooks(repository: Repository) -> bool:
    """Whether the pre-commit hook that git would run leads to us."""
    moved = _may_be_moved(repository)
    hook = (repository.hooks_folder() if moved else repository.common_dir / "hooks") / "pre-commit"
    # A hook manager owns the hook, and takes our call from a file of its own.
    callers = [hook, hook.with_suffix(".legacy")]
    if hook.parent.name == "_":  # husky
        callers.append(hook.parent.with_name(hook.name))
    if b"call_lefthook" in _content(hook):
        callers.append(repository.root / ".lefthook" / "copilot-git.sh")
    return os.access(hook, os.X_OK) and any(b"copilot-git" in _content(file) for file in callers)


def _may_be_moved(repository: Repository) -> bool:
    """Asking git is a tenth of a brief's time, and needless if no setting could move the hooks."""
    if os.name == "nt" or {"GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"} & os.environ.keys():
        return True
    user_folder = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    files: list[Path | str] = [
        repository.common_dir / "config",
        repository.git_dir / "config.worktree",
        os.environ.get("GIT_CONFIG_GLOBAL") or "~/.gitconfig",
        f"{user_folder}/git/config",
        # Only git knows of a system file elsewhere, and missing it costs no more than the notice.
        os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig",
    ]
    settings = b"".join(_content(Path(os.path.expanduser(file))) for file in files).lower()
    return b"hookspath" in settings or b"[include" in settings


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.is_file() else b""
    except OSError:
        return b""
