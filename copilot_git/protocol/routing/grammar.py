"""A request's words, and its form: "export the list" orders work, "the export fails" reports."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from copilot_git.text.phrases import Match, phrase_table, phrases
from copilot_git.text.words import spelled_out

# What stands for a name from the code, a command-line option, and the name of an error.
CODE, OPTION, EXCEPTION = "<code>", "<option>", "<exception>"
# What a request is for is said at its start; the rest may be a pasted log.
_CHARACTERS_READ = 2000
_TOKEN = r"`[^`\n]*`|(?<![\w-])--?[A-Za-z][\w-]*|\w+(?:[.'/]\w+)*(?:\(\))?|[.,;:?!]"

_ROLES = phrase_table(
    {
        "verb": """is, are, was, were, has, have, had, does, did, gets, get, got, goes, go, went,
        comes, come, came, gives, gave, says, said, seems, seem, looks, becomes, became, appears,
        appear, shows, returns, keeps, stays, remains, dies, fails, crashes, hangs, breaks, throws,
        stops, loses, takes, ends up, turns, puts, leaves, contains, renders, fires, happens,
        disappears, disappear, reappears, reappear, jumps, blows, chokes, ends, ended up, resets""",
        # A verb after one of these reports no fact: "I want a page that shows totals".
        "wish": """want~, need~, wish~, would, should, could, must, ask~ for, request~, that, which,
        who, where, so, if, how, what, whether, let, make, to be, i'd, we'd, there is no,
        when, unless, while, like, love, let's, please""",
        "object": """the, a, an, my, our, their, its, all, every, no, any, some, me, us, them, it,
        itself, back, up, out, off, too, only, nothing, everything, forever, again, instead""",
    }.items()
)
_QUESTIONS = """what, what's, how, where, which, who, does, do you|we|i|they|my, is, are, explain,
    describe, tell me, summarize, summarise, walk me through, go through"""
_SETTING_THE_SCENE = ("when", "whenever", "if", "while", "after", "once")
# A request that starts with one of these is a statement: "the totals look odd today".
_OPENS_A_STATEMENT = frozenset(
    ("the", "my", "our", "this", "these", "those", "it", "it's", "we", "we're", "they", "i", "i'm")
)
_SHORTEST_STATEMENT = 5
_CLAUSE_ENDS = (",", ".", ";", ":", "?", "!")
_SPANS_OF_TIME = ("seconds", "minutes", "hours", "ms", "forever", "ages", "long")
# The word before one of these is its subject: in "export fails", "export" is no order.
_NEVER_OBJECTS = frozenset(
    ("is", "are", "was", "were", "has", "does", "gets", "goes", "gives", "says", "seems", "shows")
) | {"fails", "crashes", "hangs", "breaks", "keeps", "throws", "dies", "loses", "takes"}
# Endings in -s that are not a verb's: "class", "status", "analysis".
_NOT_VERBS = ("ss", "us", "is")
_NOT_SUBJECTS = ("the", "a", "an", "for", "of", "to", "in", "on", "with", "and", "all")


def request_words(text: str) -> list[str]:
    """Lower-case words and punctuation, with `n't` as `not` and names from the code as `CODE`."""
    text = text[:_CHARACTERS_READ].replace("’", "'").replace("can not", "cannot")
    return [word for token in re.findall(_TOKEN, text) for word in _words_for(token)]


def _words_for(token: str) -> list[str]:
    lower = token.lower()
    if token.lstrip("`").startswith("-"):
        return [OPTION]
    if (spelled := spelled_out(lower))[1:] == ["not"]:
        # "Users can not log in" would match "users can", which asks for a feature.
        return ["cannot"] if spelled[0] == "can" else spelled
    if re.fullmatch(
        r"[A-Z][A-Za-z]*(Error|Exception)|E(NO|CONN|ACC|PERM|ADDR|TIME|PIPE)[A-Z]*", token
    ):
        return [EXCEPTION]
    if lower.startswith(("readme", "changelog")):
        return [lower.partition(".")[0]]
    is_code = re.search(r"[`_(]|[A-Za-z]\.[A-Za-z]|^[a-z]{2,}[A-Z]|[a-z][A-Z][a-z]+[A-Z]", token)
    return [CODE] if is_code else lower.split("/")


def states_a_fact(words: list[str]) -> bool:
    """Whether a subject is followed by a finite verb, as in "the total ignores the discount"."""
    roles = {match.at: match.value for match in _ROLES.find(words)}
    for at, word in enumerate(words):
        if roles.get(at) == "wish" and (at or word not in _SETTING_THE_SCENE):
            return False
        if at == 0 or words[at - 1] in _NOT_SUBJECTS:
            continue
        is_inflected = word.endswith(("s", "ed")) and not word.endswith(_NOT_VERBS)
        following = "".join(words[at + 1 : at + 2])
        has_object = roles.get(at + 1) == "object" or following.isdigit() or following == CODE
        if roles.get(at) == "verb" or (is_inflected and has_object):
            return True
    return len(words) >= _SHORTEST_STATEMENT and words[0] in _OPENS_A_STATEMENT


def is_subject(words: list[str], phrase: Match[Any]) -> bool:
    """Whether a seeming verb names a thing, as in "export fails" and "deleted rows come back"."""
    following = _ROLES.at(words, phrase.end)
    if following and following.phrase in _NEVER_OBJECTS:
        return phrase.phrase != "why"
    # "removed the rows" is a commit's title, and "removed rows" may be a subject.
    is_participle = phrase.phrase.endswith("ed") and not following
    return (is_participle or phrase.phrase.endswith("ing")) and states_a_fact(words[phrase.at :])


def later_clauses(words: list[str]) -> Iterator[int]:
    """Where else a request can start: "it is huge, split it", or "it should show a total"."""
    return (at + 1 for at, word in enumerate(words) if word in (*_CLAUSE_ENDS, "should"))


def asks_a_question(words: list[str]) -> bool:
    """Whether it asks to be told something, at its start or after a label such as "briefly:"."""
    starts = (0, *(at + 1 for at, word in enumerate(words[:3]) if word in (":", ",")))
    return any(phrases(_QUESTIONS).at(words, at) for at in starts)


def asks_politely(words: list[str]) -> bool:
    return any(
        pair in (("can", "you"), ("could", "you"), ("would", "you")) or pair[0] == "please"
        for pair in pairwise(words)
    )


def sets_the_scene(words: list[str]) -> bool:
    return "".join(words[:1]) in _SETTING_THE_SCENE


def names_a_benefit(words: list[str]) -> bool:
    """As in "so that editors can preview it". What "we" or "it" can do is seldom a feature."""
    clauses = (words[at + 1 : at + 5] for at, word in enumerate(words) if word == "so")
    return any("can" in clause and {"we", "it"}.isdisjoint(clause) for clause in clauses)


def takes_long(words: list[str]) -> bool:
    verbs = (at for at, word in enumerate(words) if word in ("take", "takes", "taking", "took"))
    return any(word in _SPANS_OF_TIME for at in verbs for word in words[at + 1 : at + 5])


def denies_an_action(words: list[str]) -> bool:
    """As in "token not recognized" or "cache not updating"."""
    return any(one == "not" and two.endswith(("ed", "ing")) for one, two in pairwise(words))
