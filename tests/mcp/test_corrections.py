import json

import pytest

from tests.projects import SHARED_DATA, made_up_aws_key, needs_shared_data

MESSAGE = "No, use pnpm instead of npm"


def capture(server, message=MESSAGE, **more):
    found = server.json("correction_detect", userMessage=message, autoStore=True, **more)
    return found["corrections"][0]["id"]


def test_detection_keeps_nothing_unless_asked(server):
    found = server.json("correction_detect", userMessage=MESSAGE, previousAgentOutput="npm i")
    (correction,) = found["corrections"]
    assert found["detected"] is True
    assert (correction["originalContent"], correction["correctedContent"]) == ("npm", "pnpm")
    assert server.json("correction_detect", userMessage="What does this do?")["detected"] is False
    assert server.json("correction_stats")["total"] == 0


def test_corrections_are_listed_filtered_and_counted(server, project):
    first = capture(server, agentId="qa", taskId="TASK-1")
    second = capture(server, "Never push to main")
    answer = server.call(
        "correction_update", correctionId=second, status="rejected", rejectionReason="A one-off"
    )
    assert answer.text == f"Correction {second} updated to rejected"

    def listed(**given):
        return [each["id"] for each in server.json("correction_list", **given)["corrections"]]

    assert listed(includeExpired=True) == [second, first]
    assert listed(status="pending") == listed(agentId="qa") == listed(target="agent") == [first]
    assert listed(offset=1) == [first]
    page = server.call("correction_list", limit=1)
    assert (page.json["count"], page.json["total"]) == (1, 2)
    assert "1 left: call correction_list again with offset=1" in page.notes
    assert server.json("correction_stats") == project.json("correction", "stats")
    assert server.json("health_check")["correctionCount"] == 2


def test_only_an_approved_correction_is_applied_and_then_the_agent_has_it(server, project):
    correction = capture(server)
    route = server.json(
        "correction_route", correctionId=correction, forceTarget="agent", forceTargetId="do"
    )
    assert (route["target"], route["responsibleAgent"]) == ("agent", "do")
    assert "is pending" in server.error("correction_apply", correctionId=correction)
    server.call("correction_update", correctionId=correction, status="approved")
    assert "pnpm" not in project.clone("earlier").tc("agent", "show", "do").out
    applied = server.json("correction_apply", correctionId=correction)
    assert (applied["success"], applied["route"]["status"]) == (True, "applied")
    assert "pnpm" in project.clone("fresh").tc("agent", "show", "do").out


def test_a_secret_in_a_correction_is_masked(server):
    key = made_up_aws_key()
    message = f"No, use {key} instead of the old key"
    detected = server.call("correction_detect", userMessage=message, autoStore=True)
    assert detected.json["detected"]
    assert key not in detected.text + server.call("correction_list").text


@pytest.mark.parametrize("tool", ["correction_route", "correction_apply"])
def test_an_unknown_correction_is_an_error(server, tool):
    assert "not found; see" in server.error(tool, correctionId="COR-0")


@needs_shared_data
def test_recorded_calls_of_claude_copilot_get_replies_with_the_same_keys(server):
    calls = json.loads((SHARED_DATA / "original-memory/expected/calls.json").read_text("utf-8"))
    ids = {}
    for each in calls:
        tool, arguments, expected = each["tool"], each["arguments"], each["result"]
        if "correctionId" in arguments:
            arguments["correctionId"] = ids[arguments["correctionId"]]
        answer = server.call(tool, **arguments)
        if isinstance(expected, str):
            continue
        got = answer.json
        if isinstance(expected, list):
            got, expected = got[0], expected[0]
        # A shared record does not name the conversation that wrote it.
        assert expected.keys() - got.keys() <= {"sessionId"}, tool
        if arguments.get("autoStore"):
            ids[expected["corrections"][0]["id"]] = got["corrections"][0]["id"]
