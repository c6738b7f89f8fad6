"""`needed_texts` rests on a private part of `re`, which a new Python may change."""

import re
from itertools import product

import pytest

from copilot_git.guard.regexes import needed_texts

NEEDS = {
    r"npm (install|add)\b": [["npm "], ["install", "add"]],
    r"(?i)Console\.LOG": [["console.log"]],
    r"a[bc]": [["a"], ["b", "c"]],
    r"(?:ab)+c?": [["ab"]],
    r"a*+b{2}c*?": [["b"]],
    r"a|b*": [],
    r"[^a][a-c].": [],
    r"(?<!a)b(?!c)": [["b"]],
    r"(?>a|bc)": [],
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
