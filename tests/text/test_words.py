import pytest

from copilot_git.text.words import PAUSE, Words, words_of


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("Don't", "do not"),
        ("dont", "do not"),
        ("cannot", "can not"),
        ("won't", "will not"),
        ("you've", "you have"),
        ("its not there", "it is not there"),
        ("keep its name", "keep its name"),
        ("use os.path in src/app", "use os.path in src/app"),
        ("no - tabs; please", f"no {PAUSE} tabs {PAUSE} please"),
    ],
)
def test_words_are_spelled_out(text, spelled):
    assert " ".join(words_of(text)) == spelled


def test_where_a_phrase_stands():
    words = words_of("please use tabs instead of spaces")
    assert words.has("instead of")
    assert words.opening("please, please use") == 2
    assert words.ends("of| spaces")
    assert not (words.opens("use") or words.ends("tabs") or words.are("please use"))
    assert words.past("please").before("instead, spaces").are("use tabs")
    assert words.after("instead, instead of") == ("spaces",)


def test_nothing_stands_beside_an_absent_phrase():
    words = words_of("use tabs")
    assert words.past("tabs") == words.after("spaces") == words.before("spaces") == ()
    assert not (Words().has("a|") or Words().opens("a") or Words().ends("a"))
