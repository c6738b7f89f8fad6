import pytest
from mcp import MCPError

from copilot_git.mcp.replies import encoded
from copilot_git.text.tokens import estimate_tokens
from tests.mcp.client import connected

SAMPLES = {"string": "x", "array": ["x"]}


def least_arguments(tool):
    schema = tool.input_schema
    return {
        name: SAMPLES[schema["properties"][name]["type"]] for name in schema.get("required", ())
    }


def test_health_counts_what_the_store_holds(server, project):
    assert server.json("health_check").items() >= {"memoryCount": 0, "status": "healthy"}.items()
    server.call("initiative_start", name="Launch")
    made = server.json("memory_store", content="Launch on a Tuesday", type="decision")
    health = server.json("health_check")
    assert (health["memoryCount"], health["initiativeActive"]) == (1, True)
    assert (health["lastUpdated"], health["projectId"]) == (made["createdAt"], made["projectId"])
    assert health["sessionId"] == server.json("health_check")["sessionId"]


def test_a_file_that_cannot_be_read_is_named_and_the_rest_load(server, project):
    project.write(".copilot/memories/good.md", "Fine\n")
    project.write(".copilot/memories/bad.md", "---\ntitle: a\ntitle: b\n---\n")
    answer = server.call("memory_list")
    assert [each["id"] for each in answer.json] == ["good"]
    assert answer.notes.startswith("Warning: .copilot/memories/bad.md:3")
    assert server.json("health_check")["status"] == "degraded"


def test_hand_edits_and_branch_changes_are_seen_at_once(server, project):
    def recalled():
        return [each["content"] for each in server.json("memory_search", query="cache")]

    project.git("switch", "-q", "-c", "feature")
    path = server.json("memory_store", content="The cache lasts a day", type="context")["path"]
    assert recalled() == ["The cache lasts a day"]
    project.write(path, project.read(path).replace("a day", "a week"))
    assert recalled() == ["The cache lasts a week"]
    project.commit_all()
    project.git("switch", "-q", "main")
    assert recalled() == []


def test_every_tool_says_when_there_is_no_repository(tmp_path):
    with connected(tmp_path) as server:
        for tool in server.tools():
            message = server.error(tool.name, **least_arguments(tool))
            assert "not in a git repository; run `tc init`" in message
        with pytest.raises(MCPError, match="tc init"):
            server.resource("memory://context/project")
    assert list(tmp_path.iterdir()) == []


def test_a_store_made_while_it_runs_is_used(repo):
    with connected(repo.root) as server:
        assert "run `tc init` there" in server.error("health_check")
        repo.tc("init", "--no-model", "--no-hooks")
        assert server.json("health_check")["status"] == "healthy"


def test_tools_marked_read_only_leave_the_work_tree_alone(server, project):
    project.write(".copilot/memories/x.md", "x\n")
    project.write(".copilot/tasks/x.md", "---\ntitle: x\n---\n")
    project.tc("initiative", "start", "--name", "x")
    project.commit_all()
    marked = [tool for tool in server.tools() if tool.annotations.read_only_hint]
    for tool in marked:
        server.call(tool.name, error=None, **least_arguments(tool))
    assert project.git("status", "--porcelain", "--ignored") == ""
    readers = {t.name for t in server.tools() if t.name.endswith(("get", "list", "search"))}
    assert readers < {tool.name for tool in marked}


@pytest.mark.parametrize("text", ["", " ", "\0", "../..", "-x", "[(*", "支" * 300])
def test_no_odd_text_crashes_a_tool(server, project, text):
    project.tc("initiative", "start", "--name", "Launch")
    project.tc("knowledge", "init")
    for tool in sorted(server.tools(), key=lambda tool: tool.name == "initiative_complete"):
        properties = tool.input_schema["properties"]
        for name in (each for each in properties if properties[each]["type"] in SAMPLES):
            arguments = least_arguments(tool) | {name: text}
            if "type" in arguments and name != "type":
                arguments["type"] = "context"
            assert server.call(tool.name, error=None, **arguments).text


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ({}, "query: Field required"),
        ({"query": "a", "limit": -1}, "limit: Input should be greater than or equal to 0"),
        ({"query": "a", "threshold": 2}, "threshold: Input should be less than or equal to 1"),
        ({"query": ["a"]}, "query: Input should be a valid string"),
        ({"query": "a", "self": "b"}, "self: Extra inputs are not permitted"),
    ],
)
def test_a_bad_argument_is_named_with_the_ones_that_exist(server, arguments, fault):
    assert server.error("memory_search", **arguments) == (
        f"Error: {fault}. memory_search takes query, type, agentId, limit, threshold"
    )


def test_an_unknown_tool_or_resource_names_the_known_ones(server):
    assert "memory_store" in server.error("remember")
    with pytest.raises(MCPError, match="memory://context/project"):
        server.resource("memory://other")


def test_the_tool_list_stays_small(server):
    listed = [[tool.name, tool.description, tool.input_schema] for tool in server.tools()]
    assert estimate_tokens(encoded(listed)) < 7_000
