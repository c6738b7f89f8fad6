import hashlib

import pytest

from copilot_git.text.stems import base_stem, stem
from copilot_git.text.terms import query_terms, word_terms
from copilot_git.text.word_lists import STOP_WORDS


@pytest.mark.parametrize(
    ("word", "terms"),
    [
        ("Retries", ("retri",)),
        ("retry_count", ("retrycount", "retri", "count")),
        ("Café", ("cafe",)),
        ("C++", ("c++", "c")),
    ],
)
def test_the_terms_of_a_word(word, terms):
    assert word_terms(word) == terms


def test_a_query_keeps_its_stop_words_only_if_it_has_no_others():
    assert query_terms("what is the cache") == ["cach"]
    assert query_terms("to be") == ["to", "be"]


def test_the_stop_words_are_those_that_existing_indexes_were_built_with():
    assert hashlib.sha256(" ".join(sorted(STOP_WORDS)).encode()).hexdigest()[:12] == "0630ebfdbdc2"


def test_an_irregular_verb_has_the_stem_of_its_base_form():
    assert base_stem("wrote") == base_stem("writing") == stem("write") != stem("wrote")
