import json
import re
from urllib.parse import unquote

import pytest

from copilot_git.memory.proposals import KIND
from tests.projects import made_up_aws_key

DANA = {"title": "Dana Ortiz", "kind": "person", "body": "Leads billing.", "aliases": ["Dana"]}
UNSURE = {"title": "Friday freeze", "body": "No deploys on Friday.", "confidence": 0.3}


def propose(project, *items, flags=("--apply",)):
    done = project.json("reflect", "proposals", "-", *flags, stdin=json.dumps(items))
    return done["proposals"]


def refusal(project, text):
    err = project.tc("reflect", "proposals", "-", "--apply", stdin=text, code=4).err
    assert project.git("status", "--porcelain") == ""
    return err


def actions(outcomes):
    return [each["action"] for each in outcomes]


def content(project, outcome):
    return project.json("memory", "get", outcome["id"])["content"]


def test_every_kind_becomes_a_searchable_logged_memory(project):
    items = [{"title": f"About {k}", "kind": k, "body": f"Zebra {k}."} for k in KIND.values]
    made = propose(project, *items)
    assert {each["type"] for each in project.json("memory", "list")} == set(KIND.values)
    assert len(project.json("search", "zebra", "--kind", "memory", "--limit", 20)) == 12
    assert all(list(project.root.glob(f".copilot/log/{each['id']}/*.md")) for each in made)
    assert project.json("lint")["problems"] == []


def test_a_dry_run_shows_the_plan_and_writes_nothing(project):
    (known,) = propose(project, DANA)
    project.commit_all()
    items = [{**DANA, "body": "Works from Lisbon."}, {"title": "Acme", "kind": "company"}]
    items += [{**UNSURE, "kind": "working"}, {**UNSURE, "inbox": True}]
    plan = propose(project, *items, flags=())
    assert actions(plan) == ["update", "create", "drop", "inbox"]
    assert [each["id"] for each in plan] == [known["id"], None, None, None]
    assert project.git("status", "--porcelain") == ""
    assert actions(propose(project, *items)) == actions(plan)


def test_only_what_is_below_the_threshold_is_dropped(project):
    items = [{"title": f"At {n}", "kind": "concept", "confidence": n} for n in (0, 0.59, 0.6)]
    assert actions(propose(project, *items)) == ["drop", "drop", "create"]


@pytest.mark.parametrize(
    "names",
    [{"title": "dana  ORTIZ"}, {"title": "Dana"}, {"title": "D. O.", "aliases": ["Dana Ortiz"]}],
)
def test_an_update_by_title_or_alias_keeps_the_old_text(project, names):
    (first,) = propose(project, {**DANA, "sources": ["standup"]})
    body = "Leads billing.\n\nWorks from Lisbon."
    (second,) = propose(project, {"kind": "person", "body": body, "sources": ["a, b"], **names})
    assert (second["action"], second["id"]) == ("update", first["id"])
    assert content(project, first) == body
    assert "- standup\n  - a, b\n" in project.read(first["path"]).replace('"', "")


def test_namesakes_stay_apart_and_their_shared_alias_is_refused(project):
    other = {**DANA, "title": "Dana Wu", "body": "Runs support."}
    company = {"title": "Dana Ortiz", "kind": "company", "body": "A consultancy."}
    assert actions(propose(project, DANA, other, company)) == ["create"] * 3
    project.commit_all()
    error = refusal(project, json.dumps([{"title": "Dana", "kind": "person", "body": "Is away."}]))
    assert "proposal 1" in error and "Dana Wu" in error


def test_text_inside_an_old_sentence_is_still_new(project):
    cache = {"title": "Cache", "kind": "decision"}
    _, later = propose(
        project, {**cache, "body": "Do not use Redis"}, {**cache, "body": "use Redis"}
    )
    assert content(project, later) == "Do not use Redis\n\nuse Redis"


def test_an_update_keeps_every_byte_of_a_hand_written_file(project):
    old = "---\r\n# ours\r\ntitle: Dana Ortiz\r\ntype: person\r\n---\r\nJoined in May.\r\n"
    project.write(".copilot/memories/dana o.md", old)
    propose(project, {**DANA, "aliases": []})
    assert project.read(".copilot/memories/dana o.md") == old + "\r\nLeads billing.\r\n"


def test_a_repeated_apply_changes_nothing(project):
    items = [
        {"title": "Review", "kind": "meeting", "body": "Dana came.\n\n```\na\n\nb\n```"},
        DANA,
        {**DANA, "title": "Dana", "body": "Chairs the Review.", "confidence": 0.9},
        {"title": "Only a title", "kind": "semantic"},
        {**UNSURE, "inbox": True},
    ]
    propose(project, *items)
    project.commit_all()
    assert actions(propose(project, *items)) == ["unchanged"] * 5
    assert project.git("status", "--porcelain") == ""


def test_the_first_mention_links_to_a_file_that_exists(project):
    project.write(".copilot/memories/old notes/acme co.md", "---\ntitle: Acme\n---\nA customer.\n")
    body = "`Dana` and https://x.test/Dana, Danas, dana. Dana Ortiz met Acme. Dana left the Sync."
    note, dana = propose(project, {"title": "Sync", "kind": "meeting", "body": body}, DANA)
    links = re.findall(r"\[(.+?)\]\((.+?)\)", content(project, note))
    assert [text for text, _ in links] == note["links"] == ["Dana Ortiz", "Acme"]
    assert all((project.root / ".copilot/memories" / unquote(to)).is_file() for _, to in links)
    assert content(project, dana) == "Leads billing."


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ("text", "not an object"),
        ({"kind": "person"}, "title"),
        ({"title": "A"}, "kind"),
        ({**DANA, "kind": "animal"}, "kind"),
        ({**DANA, "confidence": 7}, "confidence"),
        ({**DANA, "confidence": True}, "confidence"),
        ({**DANA, "aliases": [1]}, "aliases"),
        ({**DANA, "body": ["a"]}, "body"),
        ({**DANA, "body": "\ud800"}, "Unicode"),
        ({"title": "A", "kind": "area", "content": "Would be lost"}, "content"),
    ],
)
def test_a_bad_item_is_named_by_position_and_nothing_is_written(project, item, cause):
    assert re.search(f"proposal 2: .*{cause}", refusal(project, json.dumps([DANA, item])))


@pytest.mark.parametrize("text", ["", "[{", "{}", "[" * 100_000])
def test_what_is_not_an_array_is_refused(project, text):
    assert "the proposals" in refusal(project, text)


def test_a_secret_is_refused_or_masked_once(project):
    key = made_up_aws_key()
    item = {"title": "Deploy", "kind": "reference", "body": f"It uses {key} today."}
    error = refusal(project, json.dumps([DANA, item]))
    assert "proposal 2" in error and key not in error
    (made,) = propose(project, item, flags=("--apply", "--redact"))
    assert key not in project.read(made["path"])
    assert actions(propose(project, item, flags=("--apply", "--redact"))) == ["unchanged"]


def test_a_utf16_file_is_read(project):
    project.write("p.json", json.dumps([DANA]).encode("utf-16"))
    assert "1. create: Dana Ortiz (person)" in project.tc("reflect", "proposals", "p.json").out


def test_a_filed_item_keeps_its_id_and_links_and_is_not_captured_again(project):
    item = {**UNSURE, "body": "Dana wants a freeze.", "inbox": True}
    _, waiting = propose(project, DANA, item)
    assert [each["id"] for each in project.json("memory", "inbox")] == [waiting["id"]]
    filed = project.json("memory", "file", waiting["id"], "--type", "decision", "--title", "Freeze")
    assert (filed["id"], filed["type"], filed["merged"]) == (waiting["id"], "decision", False)
    link = re.search(r"\((.+?)\)", filed["content"])[1]
    assert ((project.root / filed["path"]).parent / link).is_file()
    assert actions(propose(project, item)) == ["unchanged"]
    assert project.json("memory", "inbox") == []


def test_an_item_is_filed_into_the_memory_of_its_name(project):
    dana, waiting = propose(project, DANA, {"title": "Dana", "body": "May move.", "inbox": True})
    filed = project.json("memory", "file", waiting["id"], "--type", "person")
    assert (filed["id"], filed["content"]) == (dana["id"], "Leads billing.\n\nMay move.")


def test_a_hand_written_item_can_be_filed_or_discarded(project):
    project.write(".copilot/inbox/one.md", "Ask about refunds\n")
    project.write(".copilot/inbox/two.md", "Something else\n")
    project.tc("memory", "file", "one", "--type", "nonsense", code=4)
    assert (
        project.json("memory", "file", "one", "--type", "lesson")["content"] == "Ask about refunds"
    )
    project.tc("memory", "discard", "two")
    assert project.json("memory", "inbox") == []
