"""What each client runs after `tc install --allow`, with nobody there to approve more."""

import shutil

import pytest

from copilot_git.hosts.permissions import COMMANDS

REFUSED = [
    "tc learn --accept Tabs",
    "tc learn Tabs --acc'ept'",
    "tc correction route COR-1",
    "tc reflect session --accept 1",
    "tc reflect on",
    "tc guard allow 0123",
    "tc uninstall",
    "tc memory delete MEM-1",
    "tc task update TASK-1 --description New",
    "tc task list && tc reflect on",
    "tc search $(tc reflect on)",
    "tc search-all",
]


def record_calls(client, project):
    """Puts a script in place of `tc`, so that no command really runs, and leaves the guard out.

    It lists its calls in the git directory, which it can write only outside Codex's sandbox.
    """
    calls, folder = project.write(".git/calls", ""), client.home / "bin"
    real = shutil.which("copilot-git", path=client.variables["PATH"])
    scripts = {"tc": f'echo "tc $*" >> {calls}', "copilot-git": f"[ $1 != mcp ] || exec {real} mcp"}
    folder.mkdir()
    for name, line in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{line}\n")
        (folder / name).chmod(0o755)
    client.variables["PATH"] = f"{folder}:{client.variables['PATH']}"
    return calls


@pytest.mark.parametrize(
    ("client", "scope"),
    [("claude", []), ("codex", []), ("gemini", ["--global"])],
    indirect=["client"],
)
def test_it_runs_what_was_granted_and_nothing_more(client, scope, project):
    project.tc("install", "--no-model", "--host", client.name, "--allow", *scope)
    client.trust(project)
    client.approvals = ()
    calls = record_calls(client, project)
    granted = [f"{each} x" for each in COMMANDS]
    chains = [" && ".join(granted[at : at + 20]) for at in range(0, len(granted), 20)]

    client.say(
        project,
        "Go on.",
        *map(client.run, [*chains, *REFUSED]),
        client.mcp("memory_store", content="Ship on Tuesdays", type="lesson"),
        client.mcp("learn", rule="Always indent Makefiles with tabs", accept=True),
    )

    assert calls.read_text().splitlines() == granted
    assert len(project.json("memory", "list")) == 1
    # Codex runs that tool unasked, with or without a grant.
    assert (project.root / ".copilot/patterns").exists() == (client.name == "codex")
