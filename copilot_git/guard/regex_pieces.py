"""Splits a valid regular expression into its pieces, since Python has no public parser."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<comment>\(\?\#(?:\\.|[^\\)])*\))
    | (?P<flags>\(\?[a-zL]+\))
    | (?P<repeat>(?:[*+?]|\{(?:[0-9]+|[0-9]*,[0-9]*)\})[?+]?)
    | \(\?P=\w+\)
    | (?P<group>\((?:\?(?:P<\w+>|[a-zL-]*:|>|<?[=!]|\([^)]+\)))?)
    | \[\^?+\]?+(?:\\.|[^\\\]])*\]
    | \\(?:x..|u.{4}|U.{8}|N\{[^}]*\}|[0-9]+|.)
    | .""",
    re.VERBOSE | re.DOTALL,
)


class Piece(NamedTuple):
    """One character, class or escape; or a group, whose `source` is its opening, such as `(?:`."""

    source: str
    branches: "Sequence[Sequence[Piece]]" = ()
    repeat: str = ""

    @property
    def is_optional(self) -> bool:
        return bool(re.match(r"[*?]|\{0*[,}]", self.repeat))

    @property
    def is_lookaround(self) -> bool:
        return self.source in ("(?=", "(?!", "(?<=", "(?<!")

    @property
    def is_conditional(self) -> bool:
        return self.source.startswith("(?(")

    @property
    def literal(self) -> str:
        """The character that it stands for, if it is plainly one."""
        return self.source[-1] if re.fullmatch(r"[^.^$(]|\\\W", self.source) else ""


def is_verbose(regex: str) -> bool:
    return re.search(r"\(\?[a-zL]*x", regex) is not None


def pieces_of(regex: str) -> Piece:
    """The whole expression as one group. A verbose one loses its spaces, but not its comments."""
    tokens, drops_spaces = _TOKEN.finditer(regex), is_verbose(regex)
    return Piece("(", _branches(each for each in tokens if not (drops_spaces and each[0] == " ")))


def _branches(tokens: Iterator[re.Match[str]]) -> list[list[Piece]]:
    branches: list[list[Piece]] = [[]]
    for token in tokens:
        pieces = branches[-1]
        if token[0] == ")":
            break
        if token[0] == "|":
            branches.append([])
        elif token["repeat"] and pieces:
            pieces[-1] = pieces[-1]._replace(repeat=token[0])
        elif not (token["comment"] or token["flags"]):
            pieces.append(Piece(token[0], _branches(tokens) if token["group"] else ()))
    return branches
