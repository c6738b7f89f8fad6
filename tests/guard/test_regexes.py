import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copilot_git.guard.regexes import TOO_SLOW, faults, needed_texts

NEEDS = {
    r"npm (install|add)\b": [["npm "], ["install", "add"]],
    r"(?i)Console\.LOG": [["console.log"]],
    r"a[bc]": [["a"], ["b", "c"]],
    r"(?:ab)+c?": [["ab"]],
    r"a*+b{2}c*?": [["b"]],
    r"a|b*": [],
    r"[^a][a-c].": [],
    r"(?<!a)b(?!c)": [["b"]],
    r"(?>a|bc)": [["a", "bc"]],
    r"(?x) a b  # (or c": [],
    r"a(?#note)*b{,2}c{0}[])|]?\x61\.?": [],
    r"(a)?(?(1)b|c)": [],
    r"(a)\1": [["a"]],
}


@pytest.mark.parametrize("regex", NEEDS)
def test_the_texts_that_a_match_needs(regex):
    assert needed_texts(regex) == NEEDS[regex]


@pytest.mark.parametrize("regex", NEEDS)
def test_no_matching_line_is_cleared_without_a_search(regex):
    lines = ["npm add", "console.Log", *map("".join, product(" abc", repeat=4))]
    matching = [line.casefold() for line in lines if re.search(regex, line)]
    assert matching
    for line, choices in product(matching, needed_texts(regex)):
        assert any(text in line for text in choices)


def _joined(*parts):
    return st.tuples(*parts).map("".join)


REPEATS = st.sampled_from(["", "", "", "*", "+", "?", "+?", "{2}", "{,1}", "{0,}", "{1,2}+"])
ATOMS = st.sampled_from(
    [
        r"a",
        r"b",
        r"A",
        r"\.",
        r".",
        r"[ab]",
        r"[^a]",
        r"[]a]",
        r"[(|]",
        r"\w",
        r"\x61",
        r"\141",
        r"\(",
        r"{}",
        r"]",
        r"(?#a)b",
    ]
)
OPENINGS = st.sampled_from(["(", "(?:", "(?i:", "(?>", "(?=", "(?!"])
REGEXES = st.recursive(
    _joined(ATOMS, REPEATS),
    lambda inner: (
        _joined(inner, st.sampled_from(["", "", "|"]), inner)
        | _joined(OPENINGS, inner, st.just(")"), REPEATS)
    ),
    max_leaves=6,
)
LINES = [*map("".join, product("abA.(]", repeat=3)), "a{}b", ""]


@given(REGEXES)
def test_any_match_holds_the_needed_texts(regex):
    matching = [line.casefold() for line in LINES if re.search(regex, line)]
    for line, choices in product(matching, needed_texts(regex)):
        assert any(text in line for text in choices)


def test_a_slow_repeat_is_found_behind_a_lead_and_in_a_branch():
    regex = r"(?x) ^ never | (?=git) git [ ] (?P<words>[а-я]+ \s?)+ $"
    assert faults([regex]) == {regex: TOO_SLOW}
