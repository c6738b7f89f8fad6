"""Index terms: folded, stemmed words, and pairs of characters where a script has no spaces."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain

from copilot_git.text.stems import stem
from copilot_git.text.word_lists import STOP_WORDS

# Thai, Lao, Myanmar, Khmer, Hangul, kana and Han, where spaces do not set words apart.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u1100-\u11ff\u3005-\u3007\u3041-\u309a\u309d-\u309f"
    "\u30a1-\u30fa\u30fc-\u30ff\u3131-\u318e\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U000323af"
)
# Latin, Hebrew and Arabic marks, which writers often leave out.
_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f"
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_MAX_WORD = 80
_MAX_QUERY, _MAX_QUERY_TERMS = 100_000, 1000
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_PART = re.compile(r"[^-_./'’+#]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CLITIC = re.compile(r"(?i)['’](?:s|re|ve|ll|d|m)$")


@lru_cache(maxsize=2)
def _word_pattern(ascii_only: bool) -> re.Pattern[str]:
    # The large character classes take milliseconds to compile, and most queries are ASCII.
    letters = "[A-Za-z0-9]+" if ascii_only else rf"(?:[^\W_{_UNSPACED}]|[{_ACCENTS}{_INDIC}])+"
    word = rf"{letters}(?:(?:_+|[-.'’]){letters})*(?:(?:\+\+|#)(?![A-Za-z]))?"
    return re.compile(word if ascii_only else f"{word}|[{_UNSPACED}]+")


def find_words(text: str) -> Iterator[re.Match[str]]:
    """Each word, identifier or run of unspaced characters."""
    return _word_pattern(text.isascii()).finditer(text)


def split_words(text: str) -> list[str]:
    """As `find_words`, without the places."""
    return _word_pattern(text.isascii()).findall(text)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(f"[{_UNSPACED}]", word) is not None


def without_accents(text: str) -> str:
    """The same text for either normal form, either width, and with or without accents."""
    if text.isascii():
        return text
    bare = re.sub(f"[{_ACCENTS}]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare)


def parts(word: str) -> list[str]:
    """The lower-case words inside an identifier such as `parseHTTPHeader` or `retry_count`."""
    if word.isascii() and word.isalnum() and word[1:] == word[1:].lower():
        return [word.lower()]
    pieces = _PART.findall(_CLITIC.sub("", without_accents(word)))
    return [
        part.casefold().translate(_PLAIN_LETTERS) for piece in pieces for part in _HUMP.split(piece)
    ]


@lru_cache(maxsize=50_000)
def word_terms(word: str) -> tuple[str, ...]:
    """The terms that find a word: the whole of it first, then any parts."""
    if is_unspaced(word):
        run = without_accents(word)
        return (*run, *_pairs(run))
    found = [part[:_MAX_WORD] for part in parts(word)]
    if not found:
        return ()
    # Numbers keep their separators, so that 1.12 is not 11.2.
    whole = ("." if found[-1].isdigit() else "").join(found)[:_MAX_WORD]
    suffix = word[len(word.rstrip("+#")) :]
    if suffix:
        found.append(found[-1] + suffix)
    return tuple(dict.fromkeys(_stem(term) for term in (whole + suffix, *found)))


@lru_cache(maxsize=50_000)
def exact_terms(word: str) -> tuple[str, ...]:
    """The plain words inside a word, not stemmed: `idempotency` and `idempotent` differ."""
    found = () if is_unspaced(word) else parts(word)
    return tuple(part[:_MAX_WORD] for part in found if part.isalpha() and part not in STOP_WORDS)


def count_terms(text: str) -> Counter[str]:
    """How often each term occurs in a document."""
    return count_each(split_words(text), word_terms)


def count_each(words: Iterable[str], terms_of: Callable[[str], Iterable[str]]) -> Counter[str]:
    return Counter(chain.from_iterable(map(terms_of, words)))


def content_terms(counts: Mapping[str, int]) -> dict[str, int]:
    """The counts without stop words."""
    return {term: count for term, count in counts.items() if term not in STOP_WORDS}


def query_words(query: str) -> list[str]:
    """The distinct words that carry a query's meaning; stop words only if it has no others."""
    words = list(dict.fromkeys(split_words(query[:_MAX_QUERY])))
    return ([word for word in words if not is_stop_word(word)] or words)[:_MAX_QUERY_TERMS]


def query_terms(query: str) -> list[str]:
    """The distinct terms to look up."""
    terms: list[str] = []
    for word in query_words(query):
        if is_unspaced(word):
            run = without_accents(word)
            terms += _pairs(run) or [run]
        elif found := word_terms(word):
            whole, *rest = found
            # A query for "C++" must not find "C".
            terms += [whole, *(t for t in rest if t not in STOP_WORDS and f"{t}++" not in found)]
    return list(dict.fromkeys(terms))[:_MAX_QUERY_TERMS]


def exact_query_terms(query: str) -> list[str]:
    # The plain word inside "C++" or "C#" is "c", which is another language.
    words = [word for word in query_words(query) if word[-1] not in "+#"]
    terms = (term for word in words for term in exact_terms(word))
    return list(dict.fromkeys(terms))[:_MAX_QUERY_TERMS]


def is_stop_word(word: str) -> bool:
    return _CLITIC.sub("", word).lower() in STOP_WORDS


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return stem(word) if len(word) > 2 and word.isascii() and word.isalpha() else word
