import json
import signal
import subprocess
import sys

import pytest

from tests.mcp.client import started
from tests.projects import Project


def test_it_writes_in_the_worktree_that_it_was_started_in(project):
    other = project.worktree("feature")
    other.write("src/app.py", "")
    with started(other.root / "src", CLAUDE_PROJECT_DIR=str(project.root)) as server:
        stored = server.json("memory_store", content="Queues drain at night", type="context")
        assert server.json("health_check")["memoryCount"] == 1
    assert "Queues drain at night" in other.read(stored["path"])
    assert project.git("status", "--porcelain") == ""


def test_parallel_calls_to_two_servers_all_land(project):
    tasks = {project.task(f"Step {number}") for number in range(8)}
    with started(project.root) as one, started(project.root) as two:
        stores, claims = [], []
        for number, server in enumerate([one, two] * 8):
            stores.append(server.start("memory_store", content=f"Port {number}", type="context"))
            claims.append(server.start("task_claim", agent=f"agent{number}"))
        reads = [one.start(tool, query="port") for tool in ("memory_search", "skill_search") * 3]
        stored = {answer().json["id"] for answer in stores}
        claimed = [task["id"] for answer in claims if (task := answer().json)]
        assert all(isinstance(answer().json, list) for answer in reads)
    assert stored == {each["id"] for each in project.json("memory", "list")}
    assert (len(stored), sorted(claimed)) == (16, sorted(tasks))


def test_only_protocol_is_printed_and_calls_sent_just_before_the_end_are_answered(project):
    project.write(".copilot/memories/bad.md", "---\ntitle: a\ntitle: b\n---\n")
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    calls = [
        {"name": "memory_store", "arguments": {"content": "請求書", "type": "context"}},
        {"name": "memory_search", "arguments": {"query": "請求書"}},
        {"name": "initiative_start", "arguments": {"name": "Runs git"}},
    ]
    messages = [
        {"id": 0, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        *({"id": n, "method": "tools/call", "params": each} for n, each in enumerate(calls, 1)),
    ]
    with project.start("mcp", stdin=subprocess.PIPE, encoding="utf-8") as process:
        lines = (json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
        out, err = process.communicate("not JSON\n" + "".join(lines), timeout=60)
    assert (process.returncode, err) == (0, "")
    replies = [json.loads(line) for line in out.splitlines()]
    assert [each["id"] for each in replies] == [0, 1, 2, 3]
    assert replies[0]["result"]["serverInfo"]["name"] == "copilot-git"
    assert "請求書" in replies[2]["result"]["content"][0]["text"]


@pytest.mark.skipif(sys.platform == "win32", reason="a signal cannot be sent to one process")
def test_an_interrupt_ends_it_though_its_input_is_open(project):
    with project.start("mcp", stdin=subprocess.PIPE) as process:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=process.stdin)
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == 1
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT


def test_starting_loads_no_library_that_only_some_tools_need(project):
    command = [sys.executable, "-X", "importtime", "-m", "copilot_git", "mcp"]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "mcp" in imported
    assert not imported & {"numpy", "dulwich", "ruamel", "psycopg"}


def test_help_does_not_import_the_sdk(project):
    command = [sys.executable, "-X", "importtime", "-m", "copilot_git", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "\n  mcp " in done.stdout
    assert "click" in imported
    assert not imported & {"mcp", "pydantic", "anyio"}


@pytest.mark.parametrize(
    ("client", "listed"), [("copilot-cli", "[]"), ("gemini-cli-mcp-client", '{"result":[]}')]
)
def test_a_client_may_initialize_after_its_discovery_and_gets_its_shape(project, client, listed):
    info = {"name": client, "version": "1"}
    modern = {"protocolVersion": "2026-07-28", "clientInfo": info, "clientCapabilities": {}}
    meta = {f"io.modelcontextprotocol/{key}": value for key, value in modern.items()}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info}
    messages = [
        {"id": 0, "method": "server/discover", "params": {"_meta": meta}},
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "task_list"}},
    ]
    elsewhere = Project(project.root.parent)
    with elsewhere.start("mcp", "--path", project.root, stdin=subprocess.PIPE) as process:
        lines = (json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
        out, _ = process.communicate("".join(lines), timeout=60)
    found, greeted, called = (json.loads(line)["result"] for line in out.splitlines())
    assert "2026-07-28" in found["supportedVersions"]
    assert greeted["protocolVersion"] == "2025-11-25"
    assert called["content"][0]["text"] == listed
