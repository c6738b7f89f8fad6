"""All that the rest of the program may ask about a host. The defaults are what most hosts do.

Every hook loads this and one host's module, so both import late whatever only an install needs.
"""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from copilot_git.hosts.events import Answer, Event, Words

if TYPE_CHECKING:
    from typing import Protocol

    from copilot_git.hosts.permissions import Permissions
    from copilot_git.hosts.scope import Scope
    from copilot_git.hosts.turns import Turn

    class Agent(Protocol):
        @property
        def name(self) -> str: ...
        @property
        def description(self) -> str: ...
        @property
        def model(self) -> str: ...
        @property
        def tools(self) -> Sequence[str]: ...
        @property
        def skills(self) -> Sequence[str]: ...
        @property
        def prompt(self) -> str: ...


# Gives the JSON in a file of that scope, or {} if it is absent or broken.
SettingsReader = Callable[["Scope", Path], dict[str, Any]]
Part = Literal["agents", "skills", "commands", "instructions"]

HOOK_COMMAND = "copilot-git hook agent"
# Most hosts read these two, so one copy serves them all.
COMMON_INSTRUCTIONS = "AGENTS.md"
COMMON_SKILLS = ".agents/skills"


class Host(ABC):
    name: str  # its key in the table
    title: str  # as people call it
    program: str  # the command that starts it
    first_use = ""  # what to do after an install, if a restart is not enough
    words = Words()

    # Folders

    project_folder: str  # from the project's root
    user_folder: str  # from the home folder
    home_variable = ""  # an environment variable that moves `user_folder`
    # Where `tc skill` looks for this host's skills, in order of precedence.
    project_skill_folders: Sequence[str] = (COMMON_SKILLS,)
    user_skill_folders: Sequence[str] = (COMMON_SKILLS,)

    def folder(self, scope: "Scope") -> Path:
        if not scope.is_global:
            return scope.root / self.project_folder
        return self.moved_home() or scope.root / self.user_folder

    def home(self) -> Path:
        return self.moved_home() or Path.home() / self.user_folder

    def moved_home(self) -> Path | None:
        named = os.environ.get(self.home_variable) if self.home_variable else None
        return Path(named).expanduser().absolute() if named else None

    def borrowed(self, scope: "Scope", installed: Collection[str]) -> Collection[Part]:
        """What it reads from another of the `installed` hosts' files, and so needs no copy of."""
        return ()

    # Agents, skills and commands

    agents_folder = "agents"  # below `folder`
    agent_suffix = command_suffix = ".md"
    # A project's folder of agents that it reads too, but whose files give way to its own.
    outranked_agents_folder = ""
    # What keeps its model from starting a command that is installed as a skill: the key
    # `disable-model-invocation`, or more files in the skill's folder.
    honours_manual_key = False
    command_companions: Mapping[str, str] = {}

    def agent_file(self, agent: "Agent", *, preload_skills: bool) -> str:
        from copilot_git.markdown.emit import entry

        keys = {"name": agent.name, "description": agent.description}
        more = self.agent_keys(agent, preload_skills=preload_skills)
        header = "".join(entry(key, value) for key, value in {**keys, **more}.items() if value)
        return f"---\n{header}---\n{agent.prompt}\n"

    def agent_keys(self, agent: "Agent", *, preload_skills: bool) -> Mapping[str, Any]:
        """Frontmatter beside the name and description. Tools and models have Claude's names."""
        return {}

    def skills_folder(self, scope: "Scope") -> Path:
        """Where we install skills for it."""
        return scope.root / COMMON_SKILLS

    def commands_folder(self, scope: "Scope") -> Path | None:
        """None if it has no commands: each is then installed as a skill."""
        return None

    def command_file(self, name: str, description: str, body: str, template: str) -> str:
        """For `commands_folder`. `template` is the whole file, in Claude Code's format."""
        return template

    # Instructions

    user_instructions = ""  # below `folder`; empty if it has no such file
    own_instructions: Sequence[str] = ()  # a project's files that it prefers to AGENTS.md
    instructions_lead = ""  # a template whose text comes before our list of instructions

    def project_instructions(
        self, users_text: Callable[[str], str | None], *, common_has_block: bool
    ) -> str:
        """Which file gets our block. `users_text` is None for one that the user did not write."""
        return COMMON_INSTRUCTIONS

    # Settings. A template is a file of `hooks/hosts/`.

    hooks_file: str  # below `folder`
    hooks_template: str  # may hold `statusLine` and `mcpServers` too
    private_hooks_file = ""  # from the project's root: settings that git does not track
    runs_equal_hooks_once = False  # True if one command in two files is run once
    checked_settings: Sequence[str] = ()  # a project's JSON files that `tc preflight` parses

    @property
    def project_hook_files(self) -> Sequence[str]:
        """Each file of a project whose hooks it runs."""
        return (f"{self.project_folder}/{self.hooks_file}",)

    def hooks_template_for(self, scope: "Scope", installed: Collection[str]) -> str:
        return self.hooks_template

    @abstractmethod
    def server_settings(self, scope: "Scope") -> tuple[Path, str] | None:
        """The file that lists MCP servers, and our template. None if that is `hooks_file`."""

    def lock(self, scope: "Scope", file: Path) -> AbstractContextManager[None]:
        """Held while we edit one of its settings files."""
        return nullcontext()

    # Its name as an MCP client, if it refuses a tool's reply that is JSON but no object.
    mcp_client_needing_objects = ""

    # Trust

    def permissions(self, scope: "Scope") -> "Permissions":
        """Its rules for the commands and tools of `permissions.py`."""
        from copilot_git.hosts.permissions import Permissions

        return Permissions(limit="we know no rules of its that grant only some of `tc`")

    def has_own_status_line(self, user: "Scope", read: "SettingsReader") -> bool:
        """Whether the user has set one for all projects, which ours would hide."""
        return False

    def obstacle(
        self, user: "Scope", project: "Scope | None", read: "SettingsReader"
    ) -> tuple[str, str] | None:
        """What keeps it from using our files, and the remedy, for `tc doctor`."""
        return None

    # Hook events

    # In UTF-16 units. Claude Code, the strictest that we know, cuts a text of 10,000 to a preview.
    longest_text = 9_500
    # Whether a reply can have it ask the user. Codex and Cursor would run the tool instead.
    can_ask = False

    @abstractmethod
    def read_event(self, payload: Mapping[str, Any], name: str) -> Event:
        """`name` is the hook's `--event`, for a payload that does not say which it is."""

    @abstractmethod
    def write_reply(self, event: Event, answer: Answer) -> dict[str, Any]:
        """The JSON to print. Nothing is printed for {}."""

    def sends_again(self, payload: Mapping[str, Any], event: Event) -> bool:
        """Whether an event that came through another host's hook also comes through its own."""
        return False

    # Transcripts

    transcripts_folder = ""  # below `user_folder`; empty if we cannot read its transcripts

    def transcripts_of(self, project: Path) -> Path:
        """The folder that holds the conversations held in `project`."""
        return self.home() / self.transcripts_folder

    def find_transcripts(self, project: Path, session: str | None) -> Iterable[Path]:
        """Those of the conversations held in `project`, or only that of one session."""
        return ()

    def is_transcript_row(self, row: Mapping[str, Any]) -> bool:
        """Whether it wrote this line of JSON. A transcript's first row decides whose it is."""
        return False

    def read_turns(self, rows: Iterable[dict[str, Any]]) -> Iterator["Turn"]:
        return iter(())


def toml_table(**texts: str) -> str:
    """A text of several lines stays readable."""

    def quoted(text: str) -> str:
        # A JSON string is a TOML string too, except that TOML wants DEL escaped.
        lines = (json.dumps(line, ensure_ascii=False)[1:-1] for line in text.split("\n"))
        inside = "\n".join(lines).replace("\x7f", "\\u007f")
        return f'"""\n{inside}\n"""' if "\n" in text else f'"{inside}"'

    return "".join(f"{key} = {quoted(text)}\n" for key, text in texts.items())
