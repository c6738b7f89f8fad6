"""Splits a text into what it states, clause by clause. It knows English word order, and no more."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from copilot_git.text.quantities import NUMBER
from copilot_git.text.sentences import split_sentences
from copilot_git.text.vocabulary import (
    BOUND,
    LANGUAGE,
    NAME,
    SCOPE,
    TOOL,
    VALUE,
    WORD,
    Token,
    stem_of,
    tokens_of,
)

# Where a term stands: "SUBJECT sends OBJECT to PLACE for PURPOSE if CONDITION".
SUBJECT, OBJECT, PLACE, PURPOSE, CONDITION = "subject", "object", "place", "purpose", "condition"

_CONTENT = (WORD, NAME, NUMBER, TOOL, VALUE, SCOPE, LANGUAGE, BOUND)
_VERBS = ("be", "must", "may", "use", "put", "have", "also", "prefer", "change", "replace")
_ROLES = {"at": PLACE, "when": PURPOSE, "before": PURPOSE, "after": PURPOSE, "if": CONDITION}
_OUTRIGHT = ("never", "banned", "forbidden", "prohibited")
_MOST_CHARACTERS, _MOST_STATEMENTS, _MOST_TOKENS = 4000, 40, 60
_LONGEST_NOTE = 300
# With the title that a record puts before its text.
_HEADING = r"(?m)^(?:.*: )?(#{1,6}) +(?:[\d.]+ )?(.*)"
_DELIBERATION = r"(?i)context|background|(considered )?(option|alternative)|pros and|consequence"
# A list's number, or a line of a decision's header.
_LABEL = r"(?is)[\W\d]*(?:(?:date|status|deciders|authors?|tags)[*_]*:.*)?"
_RULE = (
    r"(?i)(?:^[\W\d]*(?:we (?:will )?)?(?:use|prefer|avoid|do not|don.t)|\b(?:always|never|must))\b"
)


class Term(NamedTuple):
    """`after` is the word that opened its phrase, such as "in"."""

    part: str
    text: str
    family: str
    role: str
    after: str


class Statement(NamedTuple):
    """`cues` are the parts of its other words. `topic` is what the text had spoken of before.

    `order` holds what comes first and what comes second, if it says "before" or "after".
    A statement that opposes it shares some of its `keys`.
    """

    sentence: str
    is_negated: bool
    terms: tuple[Term, ...]
    cues: frozenset[str]
    order: tuple[frozenset[str], frozenset[str]] | None
    keys: frozenset[str]
    topic: tuple[Term, ...] = ()


@lru_cache(maxsize=20_000)
def statements(text: str) -> tuple[Statement, ...]:
    found: list[Statement] = []
    for each in islice(_statements(text[:_MOST_CHARACTERS]), _MOST_STATEMENTS):
        found.append(each._replace(topic=found[0].terms) if found else each)
    return tuple(found)


def _statements(text: str) -> Iterator[Statement]:
    for sentence in _sentences(text):
        bare = re.sub(r"^\s*\d+[.)] ", "", sentence)
        for clause in _clauses(tokens_of(bare)[:_MOST_TOKENS]):
            sides = (_statement(sentence, each) for each in _sides(clause))
            yield from (each for each in sides if each.terms)


def _sentences(text: str) -> Iterator[str]:
    """A document mostly describes and weighs things, so only its rules are taken from it."""
    prose = re.sub(r"(?s)```.*?(?:```|$)|<!--.*?(?:-->|$)|\s\([^()]*\)", "", text)
    opening, *rest = re.split(_HEADING, prose)
    is_document = bool(rest) and len(prose) > _LONGEST_NOTE
    sections = [("", "", opening), *zip(rest[::3], rest[1::3], rest[2::3], strict=True)]
    skipped_below = 0
    for marks, heading, body in sections:
        if skipped_below and len(marks) > skipped_below:
            continue
        skipped_below = len(marks) if re.match(_DELIBERATION, heading) else 0
        # "Use pnpm" is a heading that states something, and "Testing" is not.
        if re.search(_RULE, heading):
            yield heading.strip()
        for paragraph in () if skipped_below and is_document else re.split(r"\n\s*\n", body):
            for each in split_sentences(paragraph):
                is_taken = re.search(_RULE, each) if is_document else not re.fullmatch(_LABEL, each)
                if is_taken and not each.endswith("?"):
                    yield each


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    """Without reasons, and without what only tells of the past."""
    clauses: list[list[Token]] = [[]]
    for at, token in enumerate(tokens):
        if token.part == "break" or _starts_clause(clauses[-1], token, tokens[at + 1 :]):
            clauses.append([])
        else:
            clauses[-1].append(token)
    for clause in clauses:
        parts = [each.part for each in clause]
        if "past" not in parts:
            yield clause[: parts.index("because")] if "because" in parts else clause


def _starts_clause(clause: list[Token], token: Token, rest: list[Token]) -> bool:
    if token.part not in (",", "and", ":") or not clause or not rest:
        return False
    parts = {each.part for each in clause}
    if clause[0].part in _ROLES and "," not in parts:
        return False  # "In tests, use SQLite"
    if token.part == ":":
        return len(clause) > 3 and len(rest) > 3
    if rest[0].part == "not":
        return len(rest) > 1 and (rest[1].part in ("use", "have") or len(rest) > 5)
    if token.part == "," and [each.text for each in rest[:2]] == ["with", "no"]:
        return True
    if rest[0].part in (*_VERBS, "we", "all", "only") or rest[-1].text == "instead":
        return True
    if token.part == "," and len(rest) > 1 and "not" in parts and len(clause) > 2:
        return not any(each.part in (",", "and") or each.text == "or" for each in rest)
    families = {each.family for each in clause} & {each.family for each in rest} - {""}
    has_verbs = parts & {"be", "must"} and any(each.part in ("be", "must") for each in rest)
    return bool(has_verbs or (families and len(rest) > 2 and "not" not in parts))


def _sides(clause: list[Token]) -> list[list[Token]]:
    """ "Use tabs instead of spaces" states two things: "use tabs" and "do not use spaces"."""
    parts = [each.part for each in clause]
    for at, token in enumerate(clause):
        left, right = clause[:at], clause[at + 1 :]
        if token.part == "successor":
            return [left, [Token("use", "use"), *right]]
        if token.part == "instead" and not left and "," in parts:
            return _chosen(clause[parts.index(",") + 1 :], clause[1 : parts.index(",")])
        if (
            token.part == "instead"
            or (token.text == "over" and "prefer" in parts[:at])
            or (token.part == "not" and at > 1 and parts[at - 1] in (",", "and") and _is_rule(left))
        ):
            return [left] if "not" in parts[:at] else _chosen(left, right)
        if token.text in ("with", "by", "for") and "replace" in parts[:at]:
            return _chosen([Token("use", "use"), *right], left)
        if token.text == "to" and "change" in parts[:at]:
            start = next((n for n, each in enumerate(left) if each.text == "from"), at)
            new = [*left[:start], Token("use", "use"), *right]
            return _chosen(new, left[start + 1 :]) if start < at else [new]
    # With nothing to move to, "migrate" is a word like any other.
    return [
        [Token(WORD, stem_of(t.text)) if t.part in ("change", "replace") else t for t in clause]
    ]


def _is_rule(tokens: list[Token]) -> bool:
    """Whether it is more than the opening of one, as "in tests," is."""
    return tokens[0].part not in _ROLES or any(each.part in _VERBS for each in tokens)


def _chosen(wanted: list[Token], unwanted: list[Token]) -> list[list[Token]]:
    """Both sides keep the subject and the purpose, whichever of them names it."""

    def purpose(tokens: list[Token]) -> list[Token]:
        starts = (n for n, each in enumerate(tokens) if each.part in ("when", "if") and n)
        return tokens[next(starts, len(tokens)) :]

    subject = wanted[: _subject_length(wanted)]
    denial = [*subject, Token("not", "not"), Token("use", "use"), *unwanted]
    return [
        wanted + ([] if purpose(wanted) else purpose(unwanted)),
        denial + ([] if purpose(unwanted) else purpose(wanted)),
    ]


def _subject_length(clause: list[Token]) -> int:
    for at, token in enumerate(clause):
        if token.part in (*_VERBS, ":", "we") or (token.part == "not" and at):
            # In "Jest is our test runner", Jest is the answer and not the subject.
            is_answer = token.part == "be" and clause[at + 1 : at + 2] and at <= 2
            return (
                0 if is_answer and clause[at + 1].part == "the" and clause[0].part != "the" else at
            )
        if token.part == "not":
            break
    return 0


def _statement(sentence: str, clause: list[Token]) -> Statement:
    subject = _subject_length(clause)
    terms: list[Term] = []
    role, after, is_negated, order = OBJECT, "", False, None
    for at, token in enumerate(clause):
        if token.part in _CONTENT:
            own = SUBJECT if at < subject and role == OBJECT else role
            terms.append(Term(*token, own, after))
        elif token.part == "not" and role == CONDITION:
            terms.append(Term(WORD, "not", "", role, after))
        elif token.part == "not":
            is_negated = not is_negated
        elif token.part in _ROLES and token.text != "of" and role != CONDITION:
            role, after = _ROLES[token.part], token.text
            if token.part in ("before", "after"):
                order = token.part, len(terms)
        elif token.part == "," or (token.part in ("be", "must", "may") and role != CONDITION):
            role, after = OBJECT, ""
    cues = frozenset(each.part for each in clause if each.part not in _CONTENT)
    cues |= {"never" for each in clause if each.text in _OUTRIGHT}
    keys = frozenset(each.text for each in terms if each.part not in (NUMBER, BOUND))
    keys |= {each.family for each in terms if each.family and each.part != BOUND}
    ordered = order and _ordered(terms, *order)
    return Statement(sentence, is_negated, tuple(terms), cues, ordered, keys)


def _ordered(terms: list[Term], word: str, at: int) -> tuple[frozenset[str], frozenset[str]]:
    one, other = (frozenset(each.text for each in side) for side in (terms[:at], terms[at:]))
    return (one, other) if word == "before" else (other, one)
