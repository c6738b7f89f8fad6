from copilot_git.knowledge.declarations import parse_json

TEXT = rb"""
{"note": "a \" { and \"key\": in text \\",
 "items": [{"a": 1},
           {
            "\u0061":
              2}],
 "twice": {"old": 1},
 "twice": {"new": "}"}}
"""


def test_each_object_and_value_knows_its_line():
    top = parse_json(TEXT)
    assert (top.line, top.lines) == (2, {"note": 2, "items": 3, "twice": 8})
    items = [(each.line, each.lines) for each in top.children("items")]
    assert items == [(3, {"a": 3}), (4, {"a": 6})]
    assert top.child("twice").lines == {"new": 8}
