"""What a conversation is told before its first prompt."""

from copilot_git.brief import work_sections
from copilot_git.brief.briefs import notes_on
from copilot_git.brief.budget import Brief, Sections, fit
from copilot_git.brief.memory_sections import (
    Recollection,
    how_to_use,
    patterns,
    pending_section,
)
from copilot_git.initiatives.checkpoints import standing
from copilot_git.memory.scopes import memories_in_recall
from copilot_git.phrasing import counted
from copilot_git.store.current_initiative import current_initiative
from copilot_git.store.store import Store
from copilot_git.tasks.board import Board

# At most 3.5 characters each.
OPENING_TOKENS = 1500

_MOST_LISTED, _MOST_FOR_BRANCH = 8, 5


def opening_brief(store: Store, *, recalls_later: bool = True, compacted: bool = False) -> Brief:
    """Only the memories that are pinned or concern this branch: recall brings the others.

    Without `recalls_later`, this is the model's one chance, so the rest fill the room.
    A `compacted` conversation also gets back what is not committed yet, as it may be its own.
    """
    initiative, board = current_initiative(store), Board(store)
    now, memories = standing(store, initiative), Recollection(memories_in_recall(store))
    learned, pinned = patterns(store, with_ids=True), memories.pinned()
    own = pending_section(store)
    promised: Sections = [
        work_sections.paused(board, None),
        work_sections.essentials(initiative, now),
        work_sections.summary(now),
        work_sections.interrupted(store, now.values["saved"]),
        pinned,
        learned,
        own,
    ]
    branch = memories.about_this_branch(with_uncommitted=compacted)
    branch.most = _MOST_FOR_BRANCH if recalls_later else None
    tasks: Sections = [work_sections.under_way(board, None), work_sections.ready(board, None)]
    lists: Sections = [work_sections.key_files(now), *work_sections.progress(now)]
    for section in (*tasks, *lists):
        section.most = _MOST_LISTED
    others: Sections = [*tasks, branch, work_sections.goal(initiative), *lists]
    notes = notes_on(store, initiative)
    if not recalls_later:
        others += [memories.of_type("lesson"), memories.of_type("decision"), memories.the_rest()]
    elif rest := len(memories.the_rest().entries):
        notes.append(
            f"Not listed: {counted(rest, 'memory')}, given to you when one applies. "
            "Search with `tc memory search QUERY`."
        )
    notes += how_to_use(store, learned, own)
    return fit(promised, others, OPENING_TOKENS, notes)
