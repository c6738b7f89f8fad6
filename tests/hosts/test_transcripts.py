"""The transcripts of the other hosts. tests/real_client reads those that the clients write."""

import json
import os

import pytest

CORRECTION, OF_A_MODEL = "No, use pnpm, not npm.", "Never use tabs in this repo."


def codex(folder, number, *, source="cli", said=CORRECTION):
    def item(kind, text):
        return {"type": "item_completed", "item": {"type": kind, "content": [{"text": text}]}}

    rows = [
        ("session_meta", {"id": f"s{number}", "cwd": str(folder / "src"), "source": source}),
        ("response_item", {"role": "user", "content": [{"text": OF_A_MODEL}]}),
        ("response_item", {"name": "spawn_agent", "arguments": '{"agent_type": "qa"}'}),
        ("event_msg", item("AgentMessage", "I ran npm.")),
        ("event_msg", item("UserMessage", said)),
        ("event_msg", item("UserMessage", "$reflect always do it")),
    ]
    path = f".codex/sessions/2026/01/02/rollout-{number}.jsonl"
    return {path: [{"type": kind, "payload": payload} for kind, payload in rows]}


def copilot(folder, number):
    return {
        f".copilot/session-state/s{number}/events.jsonl": [
            {"type": "session.start", "data": {"context": {"gitRoot": str(folder)}}},
            {"type": "subagent.started", "data": {"agentName": "qa"}, "agentId": "a"},
            {"type": "user.message", "data": {"content": OF_A_MODEL}, "agentId": "a"},
            {"type": "user.message", "data": {"content": CORRECTION}},
            {"type": "user.message", "data": None},
        ]
    }


def gemini(folder, number):
    call = {"name": "invoke_agent", "args": {"agent_name": "qa", "prompt": OF_A_MODEL}}
    parts = [{"text": CORRECTION}, {"text": f"<hook_context>{OF_A_MODEL}</hook_context>"}]
    return {
        f".gemini/tmp/p{number}/.project_root": str(folder),
        f".gemini/tmp/p{number}/chats/session-{number}.jsonl": [
            {"sessionId": f"s{number}", "projectHash": "0"},
            {"id": "1", "type": "gemini", "content": "", "toolCalls": [call]},
            *[{"id": "2", "type": "user", "content": parts}] * 2,
            {"$set": {}},
        ],
    }


@pytest.mark.parametrize("host", [codex, copilot, gemini])
def test_the_projects_newest_is_found_and_only_the_user_is_heard(project, home, host):
    files = host(project.root, 1) | host(project.root.with_name("other"), 2)
    files |= codex(project.root, 3, source={"subagent": {}}, said=OF_A_MODEL)
    for age, (path, rows) in enumerate(files.items()):
        text = rows if isinstance(rows, str) else "".join(json.dumps(each) + "\n" for each in rows)
        os.utime(project.write(home / path, text), (age, age))
    found = project.json("reflect", "session")
    assert found["transcript"] == str(home / [*host(project.root, 1)][-1])
    assert (found["messages"], found["invoked"]) == (1, ["agent:qa"])
    (proposal,) = found["proposals"]
    assert "pnpm" in str(proposal)
