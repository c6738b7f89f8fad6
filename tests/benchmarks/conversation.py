"""How many tokens an install adds to the first request of each real client.

sh .ci/agent-clients.sh
npm install --prefix .test-tools/tokenizer js-tiktoken
python -m tests.benchmarks.conversation [OPTIONS OF tc install]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.stores import new_repository, use_scratch_home
from tests.projects import Project
from tests.real_client.clients import CLIENTS, TOOLS

# A label, the hosts to install, of which the first is run, and the client's variables.
SETUPS = [
    ("Claude Code, tools deferred", "claude", {"ENABLE_TOOL_SEARCH": "true"}),
    ("Claude Code, tools loaded", "claude", {}),
    ("Copilot CLI, gpt-4.1", "copilot", {}),
    ("Copilot CLI, claude-sonnet-4.5", "copilot", {"COPILOT_MODEL": "claude-sonnet-4.5"}),
    ("The same, beside Claude Code", "copilot claude", {"COPILOT_MODEL": "claude-sonnet-4.5"}),
    ("Codex, gpt-5.5", "codex", {}),
    ("Gemini CLI, gemini-2.5-pro", "gemini", {}),
]
COUNT = """
const o200k = require("js-tiktoken").getEncoding("o200k_base");
console.log(o200k.encode(require("fs").readFileSync(0, "utf8"), "all").length);
"""


def request_tokens(client, project):
    client.trust(project)
    body = client.say(project, "Hello.").bodies[-1]
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
    return int(
        subprocess.check_output(["node", "-e", COUNT], input=text.encode(), cwd=TOOLS / "tokenizer")
    )


def tokens(hosts, variables, *, installed):
    host, options = hosts.split()[0], [f"--host={each}" for each in hosts.split()]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home, temporary = Path(name, "home"), Path(name, "tmp")
        home.mkdir()
        temporary.mkdir()
        use_scratch_home(home)
        project, client = (
            Project(new_repository(Path(name, "shop"))),
            CLIENTS[host](home, temporary),
        )
        client.variables |= variables
        if installed:
            project.tc("install", "--no-model", "--no-hooks", *options, *sys.argv[1:])
            project.tc("initiative", "start", "--name", "Checkout", "--goal", "Pay in one step")
        elif host == "codex":
            client.waits = ()
        project.commit_all()
        return request_tokens(client, project)


if __name__ == "__main__":
    for label, hosts, variables in SETUPS:
        added = tokens(hosts, variables, installed=True) - tokens(hosts, variables, installed=False)
        print(f"| {label} | {added:,} |", flush=True)
