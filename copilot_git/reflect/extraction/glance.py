"""A quick look at recent work for repeated advice. Only if it finds some do the detectors run."""

import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from copilot_git.reflect.extraction.documents import Document, document_of, read_documents
from copilot_git.store.kinds import TASK
from copilot_git.store.store import Store
from copilot_git.text.sentences import split_sentences
from copilot_git.text.word_lists import BAREST_WORDS, NEGATIONS

if TYPE_CHECKING:
    from copilot_git.reflect.extraction.drafts import Suggestion

# How many documents of each kind are read, and how much of each.
_RECENT, _CHARACTERS = 20, 3000
_MOST_ADVICE, _LONGEST_ADVICE = 30, 160
_STATE, _EXAMINED = "skill-extraction", "examined"
_FIRM = r"always|never|remember to|forget"
_FIRM_ADVICE = re.compile(rf"\b(?:{_FIRM})\b")
_ADVICE = re.compile(rf"\b(?:{_FIRM}|must|prefer|avoid|instead of|before|after)\b|, not |do not")
_WORD_START = re.compile(r"\b[a-z]{3,4}")
_CUE_WORDS = ("always", "remember", "must", "before", "after")
_EMPTY_STARTS = {word[:4] for word in (*BAREST_WORDS, *NEGATIONS, *_CUE_WORDS)}


def new_suggestions(store: Store, task: str) -> list["Suggestion"]:
    """It reads a bounded amount, however large the store."""
    by_id = {each.id: each for each in read_documents(store, _RECENT, _CHARACTERS)}
    by_id[task] = document_of(store.records.get(TASK, task), _CHARACTERS)
    documents, state = list(by_id.values()), store.local.collection(_STATE)
    echoes = set(_echoes(documents))
    if echoes <= set(state.get(_EXAMINED) or ()):
        return []
    # Loading the detectors takes longer than completing the task did.
    from copilot_git.reflect.extraction.suggestions import suggest_standing_rules

    with store.local.lock():
        found = suggest_standing_rules(store, documents)
        state.put(_EXAMINED, sorted(echoes))
    return found


def _echoes(documents: Sequence[Document]) -> Iterator[int]:
    """A checksum of each piece of advice that two other documents have half the words of."""
    advice = list(islice(_advice(documents), _MOST_ADVICE))
    said = [(each.id, _starts(text)) for each in documents if advice for text in _sentences(each)]
    for words in advice:
        least = max(2, len(words) / 2)
        if len({source for source, other in said if len(words & other) >= least}) >= 3:
            yield zlib.crc32(" ".join(sorted(words)).encode())


def _advice(documents: Sequence[Document]) -> Iterator[set[str]]:
    for document in documents:
        # Most tasks have a step that comes before another, so only their firm advice counts.
        cue = _FIRM_ADVICE if document.kind == TASK.name else _ADVICE
        yield from map(_starts, filter(cue.search, _sentences(document)))


def _sentences(document: Document) -> list[str]:
    lines = f"{document.title}\n{document.text}".lower().split("\n")
    sentences = dict.fromkeys(each for line in lines for each in split_sentences(line))
    return [each for each in sentences if len(each) <= _LONGEST_ADVICE]


def _starts(sentence: str) -> set[str]:
    """The starts of its words, which stand in for their stems."""
    return set(_WORD_START.findall(sentence)) - _EMPTY_STARTS
