"""What recall and the knowledge repositories hold for a task."""

import os
import re
from collections.abc import Collection, Sequence

from copilot_git.brief.budget import Line
from copilot_git.knowledge.repositories import knowledge_repositories
from copilot_git.patterns.pattern import pattern_records
from copilot_git.recall.candidates import Chosen
from copilot_git.recall.context import around
from copilot_git.recall.recall import recall_new
from copilot_git.store.kinds import PATTERN
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks.planned_files import is_inside_repository, planned_files
from copilot_git.text.terms import count_terms, query_terms
from copilot_git.text.word_lists import EVERYDAY_WORDS

_MOST_NAMED_FILES, _CHARACTERS_READ = 10, 10_000
_MOST_DOCUMENTS = 3


def task_files(store: Store, task: Record) -> list[str]:
    """Those that it plans, then those that its text names and that exist."""
    text = f"{task.title}\n{task.body}"[:_CHARACTERS_READ].replace("\\", "/")
    words = (word.rstrip(".").removeprefix("./") for word in re.findall(r"[\w./@+-]+", text))
    paths = (word for word in dict.fromkeys(words) if "." in word or "/" in word)
    root = store.repository.root
    named = [path for path in paths if is_inside_repository(path) and os.path.isfile(root / path)]
    planned = filter(is_inside_repository, planned_files(task))
    return list(dict.fromkeys([*planned, *named[:_MOST_NAMED_FILES]]))


def recalled(
    store: Store, text: str, files: Sequence[str], told_targets: Collection[str]
) -> list[Line]:
    """Without the pins and the patterns of `told_targets`, which the same reply holds already.

    Another agent's patterns are left out too.
    """
    own = [each for target in told_targets for each in pattern_records(store, target)]
    # A pattern that is only for some files is not printed with the others.
    is_due = {each.id: bool(each["applies_to"]) for each in own}

    def is_new(chosen: Chosen) -> bool:
        record = chosen.record
        if record.kind is PATTERN:
            return is_due.get(record.id, not record["target"].startswith("agent:"))
        return not record["pinned"]

    lines = []
    for each in recall_new(store, text, dict.fromkeys(files, ()), failure=False, is_new=is_new):
        before, marks = around(each)
        lines.append(Line(before, each.content, marks, each.id))
    return lines


def shares_words(title: str, text: str, least: int) -> bool:
    """Search gives its best, however poor, so a hit must also have words of the task's title."""
    telling = set(query_terms(title)) - set(query_terms(EVERYDAY_WORDS))
    return len(telling & count_terms(text).keys()) >= max(min(len(telling), least), 1)


def knowledge_lines(store: Store, title: str, text: str) -> list[Line]:
    if not knowledge_repositories(store):
        return []
    from copilot_git.knowledge.search import search_knowledge

    return [
        Line(f"- {hit.path}:", hit.snippet)
        for hit in search_knowledge(store, text, limit=_MOST_DOCUMENTS)
        if shares_words(title, f"{hit.name} {hit.section or ''} {hit.snippet}", least=2)
    ]
