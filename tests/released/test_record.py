"""Which differences count as breaking, and that a record only grows."""

import pytest

from tests.released import record


def parsed(tmp_path, line):
    path = tmp_path / "record.txt"
    path.write_text(f"tc task get\n  {line}\n")
    return record.read(path)


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("takes: --a=text --b=flag", "takes: --a=text"),
        ("takes: --a=text", "takes: --a=required|text"),
        ("takes: --a=text", "takes: --a=text --b=required|text"),
        ("takes: --a=text", "takes: --a=flag"),
        ("takes: --a=repeats|text", "takes: --a=text"),
        ("takes: a=#1|keyword", "takes: a=#2|keyword b=#1|keyword"),
        ("takes: a=#1|keyword", "takes: a=keyword"),
        ("takes: --a=text", "takes: --a=text\n  choices: --a=x|y"),
        ("choices: --a=x|y", "choices: --a=x"),
        ("has: code=3", "has: code=7"),
        ("ends: conflict=3|error", "ends: conflict=3|7|error"),
        ("done: a=string b=string", "done: a=string"),
        ("done: a=integer", "done: a=string"),
        ("done: a=integer", "done: a=number"),
        ("done: a=string", "done: a=null|string"),
        ("done: a=string", "done: a=absent|string"),
        ("done: a=null|string", "done: a=null"),
        ("done: a=null", "done: a=absent|null"),
        ("done: a=[string]", "done: a=[object]"),
        ("done: a=[]", "done: a=object"),
    ],
)
def test_a_removal_or_a_change_breaks(tmp_path, before, now):
    assert len(record.breaks(parsed(tmp_path, before), parsed(tmp_path, now))) == 1


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("takes: --a=text", "takes: --a=text --b=text\n  choices: --b=x|y"),
        ("takes: --a=text", "takes: --a=text\ntc task new\n  takes: #1=required|text"),
        ("takes: --a=required|text", "takes: --a=text"),
        ("takes: a=keyword", "takes: a=#1|keyword"),
        ("choices: '--a=NOT STARTED'", "choices: '--a=DONE|NOT STARTED'"),
        ("ends: done=0", "ends: conflict=3 done=0"),
        ("done: a=string", "done: a=string b=integer"),
        ("done: a=null", "done: a=null|string"),
        ("done: a=[]", "done: a=[string]"),
    ],
)
def test_an_addition_passes_and_is_held_once_it_is_recorded(tmp_path, before, now):
    old, new = parsed(tmp_path, before), parsed(tmp_path, now)
    assert record.breaks(old, new) == []
    record.write(tmp_path / "grown.txt", record.extended(old, new))
    grown = record.read(tmp_path / "grown.txt")
    assert grown.keys() >= old.keys()
    assert record.breaks(grown, new) == []
    assert record.breaks(grown, old) != []


def test_a_shape_holds_nested_keys_and_says_which_are_optional():
    answers = [{"log": [{"at": 1}, {"at": 0.5, "by": None}]}, {"log": [], "omitted": {"task": 2}}]
    assert {key[1:]: words for key, words in record.shape("tc", "done", answers).items()} == {
        ("done", "."): {"object"},
        ("done", "log"): {"[object]"},
        ("done", "omitted"): {"absent", "object"},
        ("done.log[]", "at"): {"number"},
        ("done.log[]", "by"): {"absent", "null"},
        ("done.omitted", "*"): {"integer"},
    }
