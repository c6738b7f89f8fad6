import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copilot_git.mcp.replies import encoded, fitted
from copilot_git.text.tokens import estimate_tokens
from tests.skills.files import own_skill

TEXTS = {"latin": "All work, no play. ", "cjk": "支払いは夜間に処理", "emoji": '🧾"\\\n\x1b'}


def bounded(answer):
    text = answer.text + answer.notes
    assert estimate_tokens(text) < 14_000
    assert len(text) < 50_000
    return answer


def pages(server, tool, **arguments):
    """Follows the notes to the end."""
    offset = 0
    while offset is not None:
        answer = bounded(server.call(tool, **arguments, offset=offset))
        yield answer.json
        step = re.search(rf"call {tool} again with offset=(\d+)", answer.notes)
        offset = int(step[1]) if step else None


def test_a_thousand_tasks_come_in_pages_that_say_how_many_are_left(server, project):
    for number in range(1000):
        project.write(f".copilot/tasks/t{number}.md", f"---\ntitle: Step {number}\n---\nText\n")
    first = server.call("task_list")
    assert first.notes == "50 of 1000 shown, 950 left: call task_list again with offset=50."
    ids = [task["id"] for page in pages(server, "task_list", limit=1000) for task in page]
    assert sorted(ids) == sorted(f"t{number}" for number in range(1000))


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_a_huge_memory_is_read_whole_in_parts(server, text):
    content = (text * (60_000 // len(text.encode()))) + "End"
    made = bounded(server.call("memory_store", content=content, type="context"))
    assert f"of {len(content)} characters; for the rest, run `tc memory get ID`" in made.notes
    parts = [page["content"] for page in pages(server, "memory_get", id=made.json["id"])]
    assert len(parts) > 1
    assert "".join(parts) == content


def test_a_huge_memory_does_not_crowd_the_others_out_of_a_list(server, project):
    project.write(".copilot/memories/a.md", "Export runs nightly\n")
    project.write(".copilot/memories/b.md", "Export log\n\n" + TEXTS["cjk"] * 20_000)
    for answer in (server.call("memory_list"), server.call("memory_search", query="export")):
        assert {each["id"] for each in bounded(answer).json} == {"a", "b"}
        assert "b: content is cut to" in answer.notes


def test_huge_fields_beside_the_text_are_cut_too(server):
    metadata = {f"key{number}": {"deep": "value " * 5} for number in range(2000)}
    tags = [f"tag{number}" for number in range(5000)]
    made = server.call("memory_store", content="Wide", type="file", tags=tags, metadata=metadata)
    got = bounded(server.call("memory_get", id=bounded(made).json["id"]))
    assert (got.json["content"], got.json["path"]) == ("Wide", made.json["path"])
    assert re.search(r"tags is cut to \d+ of 5000 entries, metadata is cut to", got.notes)


def test_every_long_text_can_be_paged(server, project):
    text = "\n".join(f"Line {number}: {TEXTS['cjk'] * 4}" for number in range(300))
    task = server.json("task_create", title="Big", description=text)["id"]
    made = server.json("work_product_store", taskId=task, type="log", title="Big", content=text)
    own_skill(project, "big", body=text)
    project.tc("knowledge", "init")
    project.write("docs/shared/big.md", text)
    for tool, key, arguments in [
        ("task_get", "description", {"id": task}),
        ("work_product_get", "content", {"id": made["id"]}),
        ("skill_get", "body", {"name": "big"}),
        ("knowledge_get", "content", {"path": "big.md"}),
    ]:
        parts = [page[key] for page in pages(server, tool, **arguments)]
        assert (len(parts) > 1, "".join(parts).strip()) == (True, text), tool
    assert "past the end" in server.call("task_get", id=task, offset=10**6).notes


def test_a_large_initiative_is_bounded_whatever_the_budget(server):
    server.call("initiative_start", name="Big", goal=TEXTS["cjk"] * 9000)
    steps = [f'Step "{number}" {TEXTS["cjk"]}' for number in range(2000)]
    assert "of 2000 entries" in bounded(server.call("initiative_update", completed=steps)).notes
    brief = bounded(server.call("initiative_get", budget=10**6)).text
    assert re.search(r"</recalled>\nLeft out: \d+ completed steps", brief)


def test_a_flood_of_warnings_is_counted(server, project):
    for number in range(200):
        project.write(f".copilot/memories/bad{number}.md", "---\ntitle: a\ntitle: b\n---\n")
    answer = bounded(server.call("memory_list"))
    *shown, last = answer.notes.split("\n")
    assert last == f"... and {200 - len(shown)} more notes like these."


def test_an_error_that_quotes_a_huge_argument_keeps_its_next_step(server):
    answer = bounded(server.call("memory_get", id="支" * 100_000, error=True))
    assert answer.text.endswith("not found; see `tc memory list`")


values = st.recursive(
    st.none() | st.integers(-(10**9), 10**9) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@settings(max_examples=40, deadline=None)
@given(st.dictionaries(st.sampled_from("abcde"), values), st.integers(150, 400))
def test_any_record_is_cut_to_valid_json_within_its_budget(record, tokens):
    text = encoded(fitted(record, tokens))
    assert json.loads(text).keys() == record.keys()
    assert estimate_tokens(text) <= tokens
