import pytest

from copilot_git.text.phrases import Phrases, phrase_table, phrases


def found(written, text):
    return [match.phrase for match in phrases(written).find(text.split())]


@pytest.mark.parametrize(
    ("written", "spelled"),
    [
        ("roll back,\n    revert,", {"roll back", "revert"}),
        ("go|goes in", {"go in", "goes in"}),
        ("the| other way", {"the other way", "other way"}),
        ("move~ off", {"move off", "moves off", "moved off", "moving off"}),
        ("retry~|redo", {"retry", "retries", "retried", "retrying", "redo"}),
        ("", set()),
    ],
)
def test_the_notation(written, spelled):
    assert {" ".join(phrase) for phrase in phrases(written).values} == spelled


@pytest.mark.parametrize(
    ("written", "word"),
    [("fix~", "fixes"), ("stop~", "stopped"), ("deploy~", "deploys"), ("crash~", "crashing")],
)
def test_regular_endings(written, word):
    assert found(written, word) == [word]


def test_only_whole_words_in_their_order_match():
    assert found("test, pull request", "the latest tests request pull") == []


def test_the_longest_phrase_hides_those_inside_it():
    assert found("error, page, error page", "an error page or error") == ["error page", "error"]


def test_a_phrase_may_have_any_length():
    long = "one two three four five six seven eight"
    assert found(f"{long}, one", f"{long} one two") == [long, "one"]


def test_a_match_has_its_place_and_the_value_of_its_last_row():
    table = phrase_table([(1, "slow, too slow"), (2, "slow")])
    words = ["slow", "far", "too", "slow"]
    assert list(table.find(words)) == [(0, 1, "slow", 2), (2, 4, "too slow", 1)]
    assert [match.at for match in table.find(words, 1)] == [2]
    assert table.at(words, 1) is table.at(words, 4) is table.first([]) is None


def test_phrases_given_as_words_are_not_read_as_notation():
    literal = Phrases({("a|b",): None})
    assert literal.first(["a|b"])
    assert not literal.first(["a"])
