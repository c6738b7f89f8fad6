"""Estimates tokens, and errs high so that a budget holds under any usual tokenizer."""

import math
import re

ELLIPSIS = "…"

# Up to six letters of a word, two capitals, two digits, or any other character.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|[0-9]{1,2}|\S")
_CHARACTERS_A_TOKEN = 3.5
_TOKENS_A_WORD = 1.35


def estimate_tokens(text: str) -> int:
    """The sum over the text's lines, so that a brief can be filled a line at a time."""
    return sum(_line_tokens(line) for line in text.split("\n")) if text else 0


def shortened(text: str, tokens: int) -> str:
    """One line of text within `tokens`, ending in an ellipsis if some had to go."""
    longest = max(int(tokens * _CHARACTERS_A_TOKEN), 0)
    if len(text) <= longest and _line_tokens(text) <= tokens:
        return text
    fits, too_long = 0, min(len(text), longest + 1)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if _line_tokens(text[:middle] + ELLIPSIS) <= tokens:
            fits = middle
        else:
            too_long = middle
    space = text.rfind(" ", fits * 3 // 4, fits + 1)
    return text[: space if space > 0 else fits] + ELLIPSIS


def _line_tokens(line: str) -> int:
    # Beyond ASCII, a character costs up to one token for each byte after its first.
    wide = sum(max(len(each.encode(errors="replace")) - 2, 0) for each in line if each > "\x7f")
    pieces = len(_PIECE.findall(line)) + wide
    by_size = max(len(line) / _CHARACTERS_A_TOKEN, len(line.split()) * _TOKENS_A_WORD)
    return max(pieces, math.ceil(by_size)) + 1
