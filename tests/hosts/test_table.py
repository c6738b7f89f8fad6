"""What is particular to a host is written in its module, and nowhere else."""

import ast
import json
import re
import subprocess
import sys

import pytest

from copilot_git.bundled import bundled
from copilot_git.hosts import HOSTS, all_hosts, host_named
from copilot_git.hosts.host import COMMON_INSTRUCTIONS, COMMON_SKILLS
from copilot_git.hosts.scope import global_scope, project_scope
from tests.hooks.events import claude_event
from tests.projects import CHECKOUT

PACKAGE = CHECKOUT / "copilot_git"
MAY_NAME_A_HOST = {
    "hosts/": "its home",
    "guard/": "it lies below the hosts, and knows the files of tools that we do not serve too",
    "importers/": "Claude Copilot kept its data under .claude/",
    "knowledge/": "a knowledge repository has Claude Copilot's layout",
    "cli/knowledge.py": "its help names that layout",
    "cli/agents.py": "an example in the help",
    "cli/skills.py": "an example in the help",
    "install/project_setup.py": "an example in the new settings file",
    "statusline/command.py": "only Claude Code has a status line",
}


def host_facts(file):
    """The imports of a host's module, and the strings that hold its name, folder or variable."""
    hosts = all_hosts()
    # .copilot is also our store, and .github is also GitHub's.
    places = {each for host in hosts for each in (host.project_folder, host.user_folder)}
    places = places - {".copilot", ".github"} | {COMMON_SKILLS, COMMON_INSTRUCTIONS}
    places |= {host.home_variable for host in hosts if host.home_variable}
    place = rf"(?<!\w)(?:{'|'.join(map(re.escape, places))})\b"
    module = rf"copilot_git\.hosts\.(?:{'|'.join(HOSTS.values())})"
    nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name for name in names if re.match(module, name))
        elif isinstance(node, ast.Constant) and node not in docstrings:
            text = str(node.value)
            if text in HOSTS or re.search(place, text):
                yield text


def test_no_other_source_names_a_host_or_its_folder():
    sources = {file.relative_to(PACKAGE).as_posix(): file for file in PACKAGE.rglob("*.py")}
    naming = {name: facts for name, file in sources.items() if (facts := list(host_facts(file)))}
    allowed = tuple(MAY_NAME_A_HOST)
    assert {name: facts for name, facts in naming.items() if not name.startswith(allowed)} == {}
    assert "hosts/codex.py" in naming


@pytest.mark.parametrize("name", HOSTS)
def test_each_row_has_its_module_and_templates(name, tmp_path):
    host = host_named(name)
    assert host.name == name
    servers = (host.server_settings(scope) for scope in (project_scope(tmp_path), global_scope()))
    for template in (host.hooks_template, *(each[1] for each in servers if each)):
        assert (bundled("hooks") / "hosts" / template).is_file()


def test_a_hook_loads_only_the_host_that_called(project):
    event = claude_event(project, "PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
    script = (
        "import sys; from copilot_git.hooks import run_hook; "
        "run_hook('agent', []); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True)
    loaded = set(re.findall(r"copilot_git\.hosts\.(\w+)", done.stdout))
    assert loaded == {"host", "events", "tools", "claude_code"}
