"""The form that two texts share if they differ only in case, spacing or punctuation."""

import re
import unicodedata

_MARKDOWN_PREFIX = re.compile(r"^[ \t]*(?:#{1,6}|[-*+])[ \t]+", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w*/])(\*{1,3}|_)(?=[^\W_])([^*_\n]{1,200})(?<=\S)\1(?![\w*])")
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")
_JOINER = re.compile(r"(?<=[^\W\d_])[/_](?=[^\W\d_])")
_WITHIN_WORD = re.compile(r"(?<=[^\W\d_])[-./_](?=[^\W\d_])")
_TOKEN = re.compile(
    r"""
    ( [\u3040-\u30fa\u30fc\u3400-\u9fff]   # a script without spaces
    | (?<=\d)[-.,:](?=\d)                  # 1.5, 10:30, 2-3
    | (?<![\w.)-])(?:--?|\.)(?=\w)         # -5, --force, .env
    | (?<![\w.])\.\.?(?=/)                 # ../
    | != | (?<![\w!])!(?=[\w(])            # x != y, !ready
    | \)(?=\s?[*/^&|]) | (?<=[*/^&|])\s?\( # (a + b) * c
    | [^\W_\u3040-\u30ff\u3400-\u9fff]+
    ) | (\S)
    """,
    re.VERBOSE,
)
# Unicode calls these punctuation, but in technical writing they carry meaning.
_MEANINGFUL = "#%&*@/\\[]{}_"


def wording(text: str) -> str:
    """The words, numbers and symbols of a text: `C++` is not `C`, and `1.5` is not `15`."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    plain = _EMPHASIS.sub(r"\2", _MARKDOWN_PREFIX.sub("", plain))
    plain = _JOINER.sub(" ", _APOSTROPHE.sub("", plain))
    tokens = [kept or other for kept, other in _TOKEN.findall(plain) if kept or _is_symbol(other)]
    return " ".join(token.strip() for token in tokens) or text.strip()


def is_same_wording(one: str, other: str) -> bool:
    """Punctuation within a word may be a space or nothing: `re-run` is `re run` and `rerun`."""
    closed = {wording(_WITHIN_WORD.sub("", text)) for text in (one, other)}
    return len(closed) == 1 or wording(one) == wording(other)


def _is_symbol(character: str) -> bool:
    prose = unicodedata.category(character)[0] in "PC" or character == "`"
    return not prose or character in _MEANINGFUL
