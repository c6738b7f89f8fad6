"""The documents' sentences, without code, headings or a template's lines, and their terms."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import repeat
from statistics import fmean

from copilot_git.markdown.fences import marked_lines
from copilot_git.reflect.extraction import vocabulary
from copilot_git.reflect.extraction.documents import COMMIT, Document
from copilot_git.store.kinds import MEMORY, TASK, WORK_PRODUCT
from copilot_git.text.sentences import split_sentences

PATH = re.compile(
    r"(?<![\w/:.*@~-])(?!-)(?:[\w.*-]+/)+(?:[\w.*-]*[\w*]\.[a-zA-Z]\w{0,6}\b|\*+|(?![\w*<{-]|\.\w))"
)

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ITEM = re.compile(r"\s*(?:>\s*)*(?:[-*+]\s+|\d+[.)]\s+)?(\[[ xX]\]\s+(?:#\d+\s+)?)?")
# Headings, tables, and a commit's trailers.
_NOT_PROSE = re.compile(r"\s*(?:#|\||[A-Z]\w*(?:-\w+)+: )")
_BOLD = re.compile(r"(?<![\w/*])\*\*(?=\w)|(?<=[\w:.])\*\*(?![\w/])")
_COMMIT_PREFIX = re.compile(r"^[a-z]+(?:\([^)]*\))?!?: ")
_SHORTEST, _LONGEST = 12, 300
# A line comes from a template if this many documents have it, and this share of their kind.
_TEMPLATE_COPIES, _TEMPLATE_SHARE = 20, 0.2
_CHECKLIST_COPIES = 3
# Added to the count of documents, or in a store of five no word that recurs would be rare.
_UNSEEN_DOCUMENTS = 100
# How deliberate each kind is: a memory is written to be kept, while a task mentions everything.
_EMPHASIS_OF = {MEMORY.name: 1, WORK_PRODUCT.name: 1, COMMIT: 0.7, TASK.name: 0}


class Sentence:
    def __init__(self, document: Document, text: str, *, is_checkbox: bool = False) -> None:
        self.document = document
        self.text = text
        self.is_checkbox = is_checkbox

    @cached_property
    def firmness(self) -> float:
        firmness = vocabulary.firmness(self.text)
        # "[ ] Must load in 2 s" is one task's criterion; it takes an "always" to be more.
        if self.is_checkbox and firmness < vocabulary.STANDING:
            return min(firmness, vocabulary.REPORTED)
        return firmness

    @cached_property
    def terms(self) -> frozenset[str]:
        return vocabulary.terms_of(self.text)

    @cached_property
    def paths(self) -> list[str]:
        """The files, folders and globs that it names. A commit's subject names what it changed."""
        named = PATH.findall(self.text) if "/" in self.text else []
        changed = self.document.files if self.document.title.endswith(self.text) else ()
        return [*(path.removeprefix("./") for path in named if ".." not in path), *changed]


class Corpus:
    """Sentences, and how telling each of their terms is."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self.sentences = sentences
        self.holders: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in sentences:
            for term in sentence.terms:
                self.holders[term].append(sentence)
        self.spread = {term: occurrences(each) for term, each in self.holders.items()}
        kinds = Counter({each.document.id: each.document.kind for each in sentences}.values())
        total = kinds.total() + _UNSEEN_DOCUMENTS
        self._emphasis = {kind: _EMPHASIS_OF[kind] * (1 - n / total) for kind, n in kinds.items()}
        # 1 for a term in three documents or fewer, falling towards 0 for a term in all of them.
        self.rarity = {
            term: math.log(total / max(count, 3)) / math.log(total / 3)
            for term, count in self.spread.items()
        }

    def weight(self, terms: Iterable[str]) -> float:
        return math.fsum(map(self.rarity.get, terms, repeat(1)))

    def emphasis(self, evidence: Sequence[Sentence]) -> float:
        """From 0 to 1: high for three memories among many tasks, and 0 for tasks."""
        return fmean(self._emphasis[each.document.kind] for each in evidence)


def occurrences(sentences: Iterable[Sentence]) -> int:
    """A document counts once, however often it says a thing."""
    return len({sentence.document.id for sentence in sentences})


def sentences_of(documents: Sequence[Document]) -> list[Sentence]:
    found = [sentence for document in documents for sentence in _sentences(document)]
    sizes = Counter(document.kind for document in documents)
    copies = Counter((each.document.kind, each.text) for each in found)

    def is_boilerplate(sentence: Sentence) -> bool:
        kind = sentence.document.kind
        count = copies[kind, sentence.text]
        is_everywhere = count >= _TEMPLATE_SHARE * sizes[kind]
        if sentence.is_checkbox and count >= _CHECKLIST_COPIES:
            return is_everywhere or sentence.firmness < vocabulary.STANDING
        return is_everywhere and count >= _TEMPLATE_COPIES

    return [sentence for sentence in found if not is_boilerplate(sentence)]


def _sentences(document: Document) -> Iterator[Sentence]:
    title = _COMMIT_PREFIX.sub("", document.title) if document.kind == COMMIT else document.title
    # A memory's title is often just the start of its text, and must not count twice.
    titles = [] if title.rstrip("…") in document.text else [(title, False)]
    seen = set()
    for line, is_checkbox in (*titles, *_lines(document.text)):
        for text in split_sentences(_BOLD.sub("", line) if "**" in line else line, is_edited=True):
            if _SHORTEST <= len(text) <= _LONGEST and text not in seen:
                seen.add(text)
                yield Sentence(document, text, is_checkbox=is_checkbox)


def _lines(text: str) -> list[tuple[str, bool]]:
    """Each line of prose, joined again where it was wrapped, and whether it is a checkbox."""
    lines: list[tuple[str, bool]] = []
    is_open = False
    for line, is_prose in marked_lines(_COMMENT.sub("", text)):
        item = _ITEM.match(line)
        if not item or not is_prose or _NOT_PROSE.match(line) or not line.strip():
            is_open = False
            continue
        words = " ".join(line[item.end() :].split())
        if is_open and not item[0].strip() and words[:1].islower():
            lines[-1] = (f"{lines[-1][0]} {words}", lines[-1][1])
        else:
            lines.append((words, bool(item[1])))
        is_open = len(lines[-1][0]) <= _LONGEST
    return lines
