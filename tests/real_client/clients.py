"""The real clients: how each is started, and what its model calls the tools."""

import json
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from tests.projects import CHECKOUT
from tests.real_client.isolation import SYSTEM_PATH, isolated
from tests.real_client.scripted_server import PORT

# Never a client from PATH, which would be the developer's own.
TOOLS = CHECKOUT / ".test-tools"
SERVER = Path(__file__).with_name("scripted_server.py")
MODEL_URL = f"http://127.0.0.1:{PORT}"


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings(each)


@dataclass
class Turn:
    """`out` is what the client printed, and `bodies` are its requests to the model."""

    out: str
    bodies: list[dict]

    @property
    def requests(self):
        return ["\n".join(strings(each)) for each in self.bodies]


class Client:
    name: str
    program: Path
    # The arguments that approve tools, unless a test sets them aside.
    approvals = ()

    def __init__(self, home, temporary):
        self.home = home
        programs = (Path(found).parent for found in map(shutil.which, ("git", "node")) if found)
        self.variables = {
            "PATH": ":".join([sysconfig.get_path("scripts"), *map(str, programs), SYSTEM_PATH]),
            "HOME": home,
            "TMPDIR": temporary,
        }

    def trust(self, project):
        """Leaves what the client would, had the user agreed to its questions."""

    def say(self, project, prompt, *replies, options=()):
        """The model gives `replies` in order."""
        command = [str(self.program), *self.arguments(prompt), *self.approvals, *options]
        done = subprocess.run(
            isolated([sys.executable, "-I", SERVER], self.variables),
            input=json.dumps({"command": command, "replies": replies}),
            cwd=project.root,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        outcome = json.loads(done.stdout)
        assert outcome["code"] == 0, (outcome["err"], outcome["out"])
        return Turn(outcome["out"] + outcome["err"], outcome["requests"])

    def _keep(self, path, text):
        (self.home / path).parent.mkdir(exist_ok=True)
        with open(self.home / path, "a") as file:
            file.write(text)


class ClaudeCode(Client):
    name = "claude"
    program = TOOLS / "claude-code/node_modules/.bin/claude"
    approvals = ("--allowedTools=Bash,Write,Edit,Skill,Agent,mcp__copilot-git",)

    def __init__(self, home, temporary):
        super().__init__(home, temporary)
        self.variables |= {
            "ANTHROPIC_BASE_URL": MODEL_URL,
            "ANTHROPIC_API_KEY": "unused",
            "CLAUDE_CODE_TMPDIR": temporary,
            "CLAUDE_CODE_MAX_RETRIES": 0,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": 1,
            "DISABLE_TELEMETRY": 1,
            "DISABLE_ERROR_REPORTING": 1,
            "DISABLE_AUTOUPDATER": 1,
            "ENABLE_TOOL_SEARCH": "false",
            # On a slow machine the client would begin before the server has started.
            "MCP_CONNECTION_NONBLOCKING": "false",
            "MCP_CONNECT_TIMEOUT_MS": 60_000,
        }

    def arguments(self, prompt):
        return ["-p", prompt]

    def trust(self, project):
        trusted = {"projects": {str(project.root): {"hasTrustDialogAccepted": True}}}
        (self.home / ".claude.json").touch()
        state = json.loads((self.home / ".claude.json").read_text() or "{}")
        (self.home / ".claude.json").write_text(json.dumps(state | trusted))

    def run(self, command):
        return "Bash", {"command": command}

    def read(self, file):
        return "Read", {"file_path": str(file)}

    def search(self, file):
        return self.run(f"grep . {file}")

    def write(self, file, content):
        return "Write", {"file_path": str(file), "content": content}

    def edit(self, file, old, new):
        return "Edit", {"file_path": str(file), "old_string": old, "new_string": new}

    def skill(self, name):
        return "Skill", {"skill": name}

    def mcp(self, tool, **given):
        return f"mcp__copilot-git__{tool}", given

    def agent(self, name, prompt):
        task = {"subagent_type": name, "description": "Check", "prompt": prompt}
        return "Agent", task | {"run_in_background": False}


class Copilot(Client):
    name = "copilot"
    program = TOOLS / "copilot/node_modules/.bin/copilot"

    def __init__(self, home, temporary):
        super().__init__(home, temporary)
        self.variables |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{MODEL_URL}/v1",
            "COPILOT_PROVIDER_API_KEY": "unused",
            "COPILOT_MODEL": "gpt-4.1",
        }
        # It unpacks itself at the first start, which is slow.
        (TOOLS / "copilot/unpacked").mkdir(exist_ok=True)
        (home / ".cache").mkdir(exist_ok=True)
        (home / ".cache/copilot").symlink_to(TOOLS / "copilot/unpacked")

    def trust(self, project):
        self._keep(".copilot/config.json", json.dumps({"trustedFolders": [str(project.root)]}))

    def arguments(self, prompt):
        return ["--allow-all-tools", "-p", prompt]

    def run(self, command):
        return "bash", {"command": command, "description": "Run"}

    def read(self, file):
        return "view", {"path": str(file)}

    def search(self, file):
        return "grep", {"pattern": ".", "paths": [str(file)], "output_mode": "content"}

    def write(self, file, content):
        return "create", {"path": str(file), "file_text": content}

    def edit(self, file, old, new):
        return "edit", {"path": str(file), "old_str": old, "new_str": new}

    def skill(self, name):
        return "skill", {"skill": name}

    def mcp(self, tool, **given):
        return f"copilot-git-{tool}", given

    def agent(self, name, prompt):
        task = {"agent_type": name, "name": "check", "description": "Check", "prompt": prompt}
        return "task", task | {"mode": "sync"}


class Codex(Client):
    name = "codex"
    program = TOOLS / "codex/node_modules/.bin/codex"
    # On a slow machine the client would begin before our server has started.
    waits = ("required=true", "startup_timeout_sec=120")
    # The scratch HOME is under /tmp, which the sandbox would otherwise leave writable.
    SETTINGS = f"""\
model = "gpt-5.5"
model_provider = "scripted"
model_providers.scripted = {{name = "scripted", base_url = "{MODEL_URL}/v1"}}
sandbox_workspace_write.exclude_slash_tmp = true
"""

    def __init__(self, home, temporary):
        super().__init__(home, temporary)
        self._keep(".codex/config.toml", self.SETTINGS)

    def trust(self, project):
        self._keep(".codex/config.toml", f'[projects."{project.root}"]\ntrust_level = "trusted"\n')
        for hook in self.hooks(project):
            state = f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
            self._keep(".codex/config.toml", state)

    def hooks(self, project):
        """As `/hooks` would list them."""
        client = {"clientInfo": {"name": "tests", "version": "1"}}
        calls = [("initialize", client), ("hooks/list", {"cwds": [str(project.root)]})]
        command = isolated([self.program, "app-server"], self.variables)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=project.root, text=True, **pipes) as server:
            for method, params in calls:
                call = {"id": method, "method": method, "params": params}
                print(json.dumps(call), file=server.stdin, flush=True)
                lines = map(json.loads, server.stdout)
                reply = next(each for each in lines if each.get("id") == method)
        return reply["result"]["data"][0]["hooks"]

    def arguments(self, prompt):
        waits = (f"--config=mcp_servers.copilot-git.{each}" for each in self.waits)
        return ["exec", *waits, prompt]

    def run(self, command):
        # A login shell would set PATH anew.
        return "exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000}

    def read(self, file):
        return self.run(f"cat {file}")

    def search(self, file):
        return self.run(f"grep . {file}")

    def write(self, file, content):
        return "apply_patch", f"*** Begin Patch\n*** Add File: {file}\n+{content}\n*** End Patch\n"

    def edit(self, file, old, new):
        change = f"*** Update File: {file}\n@@\n-{old}\n+{new}"
        return "apply_patch", f"*** Begin Patch\n{change}\n*** End Patch\n"

    def skill(self, name):
        return self.read(f".agents/skills/{name}/SKILL.md")

    def mcp(self, tool, **given):
        return f"mcp__copilot_git.{tool}", given


class Gemini(Client):
    name = "gemini"
    program = TOOLS / "gemini/node_modules/.bin/gemini"
    approvals = ("--approval-mode=yolo",)

    def __init__(self, home, temporary):
        super().__init__(home, temporary)
        self.variables |= {
            "GEMINI_API_KEY": "unused",
            "GOOGLE_GEMINI_BASE_URL": MODEL_URL,
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self._keep(".gemini/settings.json", json.dumps(settings))

    def trust(self, project):
        self._keep(".gemini/trustedFolders.json", json.dumps({str(project.root): "TRUST_FOLDER"}))

    def arguments(self, prompt):
        return ["-m", "gemini-2.5-pro", "-p", prompt]

    def run(self, command):
        return "run_shell_command", {"command": command}

    def read(self, file):
        return "read_file", {"file_path": str(file)}

    def search(self, file):
        return "grep_search", {"pattern": ".", "include_pattern": file.name, "no_ignore": True}

    def write(self, file, content):
        return "write_file", {"file_path": str(file), "content": content}

    def edit(self, file, old, new):
        change = {"old_string": old, "new_string": new, "instruction": "Change it"}
        return "replace", {"file_path": str(file), **change}

    def skill(self, name):
        return "activate_skill", {"name": name}

    def mcp(self, tool, **given):
        return f"mcp_copilot-git_{tool}", given


CLIENTS = {each.name: each for each in (ClaudeCode, Copilot, Codex, Gemini)}
