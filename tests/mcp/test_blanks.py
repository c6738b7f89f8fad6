"""Models fill the arguments that they do not use, and that must change nothing."""

import pytest

from copilot_git.mcp.server import TOOLS
from tests.mcp.test_server import least_arguments

BLANKS = [None, "", " \n", [], [""], [None, " "], {}, [{}]]


@pytest.mark.parametrize("name", TOOLS)
def test_a_blank_argument_is_one_not_given(name):
    tool, listing = TOOLS[name], TOOLS[name].listing()
    least = least_arguments(listing)
    for argument, schema in listing.input_schema["properties"].items():
        encoded = [] if schema["type"] == "string" else ["[]", "{}", "null", '[""]']
        for blank in (*BLANKS, *encoded) if argument not in least else ():
            assert tool.parse({**least, argument: blank}) == tool.parse(least), (argument, blank)


def test_zero_false_and_text_that_looks_empty_are_values():
    given = TOOLS["task_update"].parse({"id": "a", "priority": 0, "description": "[]"})
    assert (given["priority"], given["description"]) == (0, "[]")
    assert TOOLS["initiative_slim"].parse({"archiveDetails": False}) == {"archive_details": False}


def test_a_note_with_filler_keeps_the_task_until_a_field_is_cleared(server):
    task = server.json("task_create", title="Paint", description="Two coats", agent="me")["id"]
    filler = {"description": "", "agent": "", "status": "", "priority": "", "clear": []}
    kept = server.json("task_update", id=task, notes="Fine", **filler)
    assert (kept["description"], kept["agent"], kept["priority"]) == ("Two coats", "me", 2)
    cleared = server.json("task_update", id=task, **filler | {"clear": ["description", "agent"]})
    assert (cleared["description"], cleared["agent"]) == (None, None)


def test_a_memory_keeps_its_fields_until_they_are_cleared(server):
    fields = {"content": "Retry twice", "tags": ["net"], "metadata": {"a": 1}}
    memory = server.json("memory_store", type="lesson", **fields)["id"]
    kept = server.json("memory_update", id=memory, content="", tags=[], metadata={})
    assert kept.items() >= fields.items()
    cleared = server.json("memory_update", id=memory, clear=["tags", "metadata"])
    assert (cleared["content"], cleared["tags"], cleared["metadata"]) == ("Retry twice", [], {})


def test_an_initiative_keeps_its_progress_until_it_is_cleared(server, project):
    server.call("initiative_start", name="Launch")
    prd = project.json("prd", "create", "--title", "Site")["id"]
    fields = {"currentFocus": "Blog", "nextAction": "Test", "resumeInstructions": "Read on"}
    fields |= {"inProgress": ["Feed"], "blocked": ["Logo"], "activePrdIds": [prd]}
    server.call("initiative_update", **fields)
    filler = {name: type(value)() for name, value in fields.items()}
    decisions = ["", {"decision": "", "rationale": ""}, {"decision": "Use Hugo", "rationale": ""}]
    kept = server.json("initiative_update", decisions=decisions, lessons=[""], **filler)
    assert kept.items() >= (fields | {"decisions": ["Use Hugo"], "lessons": []}).items()
    cleared = server.json("initiative_update", clear=list(fields))
    assert not any(cleared.get(name) for name in fields)


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ({"clear": ["title"]}, "task_update can empty only agent, description"),
        ({"clear": "agent", "agent": "qa"}, "agent is both given and listed in clear"),
    ],
)
def test_a_clear_that_cannot_be_meant_is_refused(server, project, arguments, fault):
    assert fault in server.error("task_update", id=project.task(), **arguments)


def test_a_blank_skill_does_not_replace_a_saved_one(server):
    skill = {"name": "deploy", "description": "How to deploy", "keywords": []}
    server.call("skill_save", content="Run make deploy.", **skill)
    server.error("skill_save", content="", **skill)
    assert "make deploy" in server.json("skill_get", name="deploy")["body"]
