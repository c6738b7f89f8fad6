"""Keeps stored text from driving a terminal, and from telling a model what no reviewer saw.

Whatever goes to a person or a model passes through `printable` or `printable_json`.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

# C0 and C1 controls but tab and newline, and Unicode's default ignorable code points, which are
# drawn as nothing. A fixed list, since `unicodedata` counts some of them as letters and marks.
_UNSEEN = (
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
_EMOJI = "[©®‼⁉™ℹ\u2190-\u2bff〰〽㊗㊙\U0001f000-\U0001faff]"
_RIGHT_TO_LEFT = "[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U0001e900-\U0001e95f]"
# Thai, Lao, Tibetan, Myanmar and Khmer, which put no space between words.
_UNSPACED = "[\u0e00-\u109f\u1780-\u17ff]"
# Also the scripts of India, Mongolian and Tifinagh.
_JOINED = f"(?:{_RIGHT_TO_LEFT}|{_UNSPACED}|[\u0900-\u0dff\u1800-\u18af\u2d30-\u2d7f])"
_IDEOGRAPH = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
# England, Scotland and Wales. No other flag is drawn, and tags can spell any ASCII.
_FLAG_TAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in f"{name}\x7f")
    for name in ("gbeng", "gbsct", "gbwls")
)
# The runs that spelling needs: the run, and its neighbours, with the run as \0.
_NEEDED = (
    ("[\ufe0e\ufe0f]", f"{_EMOJI}\0|[0-9#*]\0\u20e3"),
    ("\ufe0f?\u200d", f"{_EMOJI}\0{_EMOJI}"),
    (_FLAG_TAGS, "\U0001f3f4\0"),
    ("[\u200c\u200d\u034f]{1,2}", f"{_JOINED}\0|\0{_JOINED}"),
    ("\u200b", f"{_UNSPACED}\0|\0{_UNSPACED}"),
    ("[\u180b-\u180f]{1,2}", "[\u1820-\u18aa]\0"),
    ("[\ufe00-\ufe02\U000e0100-\U000e011f]", f"{_IDEOGRAPH}\0"),
)
# A direction mark may follow a link or a name in Latin letters.
_DIRECTION_MARKS, _REACH = ("\u200e", "\u200f", "\u061c"), 120


def printable(text: str) -> str:
    """Shows each control or invisible character as an escape, such as `\\x1b` or `\\u200b`."""
    return _escaped(text.replace("\r\n", "\n"), lambda run: ascii(run)[1:-1])


def printable_json(text: str) -> str:
    """The same JSON value, with what `json` leaves raw of those characters escaped too."""
    # This error handler writes half a surrogate pair just as JSON does.
    return _escaped(text, _json_escapes).encode(errors="backslashreplace").decode()


def invisible_runs(text: str) -> Iterator[re.Match[str]]:
    """What `printable` escapes. Emoji sequences and scripts that need joiners are left whole."""
    if text.isascii() and text.isprintable():
        return iter(())
    return (run for run in re.finditer(_UNSEEN, text) if not _is_needed(run))


def _is_needed(run: re.Match[str]) -> bool:
    text, (start, end) = run.string, run.span()
    if run[0] in _DIRECTION_MARKS:
        return bool(re.compile(_RIGHT_TO_LEFT).search(text, max(start - _REACH, 0), end + _REACH))
    return _fits(run[0], f"{text[start - 1 : start]}\0{text[end : end + 1]}")


@lru_cache(maxsize=4096)
def _fits(run: str, around: str) -> bool:
    return any(re.fullmatch(kind, run) and re.search(place, around) for kind, place in _NEEDED)


def _escaped(text: str, escape: Callable[[str], str]) -> str:
    pieces, done = [], 0
    for run in invisible_runs(text):
        pieces += [text[done : run.start()], escape(run[0])]
        done = run.end()
    return "".join([*pieces, text[done:]])


def _json_escapes(run: str) -> str:
    return "\\u" + run.encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")
