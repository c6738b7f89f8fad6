"""An agent's event and our answer, in terms that no host owns."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from copilot_git.enforce.actions import ToolCall


class Words(NamedTuple):
    """How a host's user and model speak. `models` replaces Claude's names for them."""

    command_sign: str = "/"
    agent: str = "the {} agent"
    models: Mapping[str, str] = {
        "haiku": "a small, fast one",
        "sonnet": "your usual one",
        "opus": "your strongest",
    }


class Event(NamedTuple):
    """`name` is Claude Code's name for such an event.

    `text` is the prompt, or what the user asked a compaction to keep. `trigger` is what began
    the session or the compaction. `skill` and `agent` are about to be used. `is_heard` is False
    where the host drops context, and `hears_prompts` where it drops what we say to a prompt.
    `subagent` is the id of the subagent that it is in, and `failure` a failed tool's output.
    """

    name: str
    cwd: Path
    session: str = ""
    transcript: str = ""
    text: str = ""
    trigger: str = ""
    tool_call: ToolCall | None = None
    skill: str = ""
    agent: str = ""
    is_heard: bool = True
    hears_prompts: bool = True
    subagent: str = ""
    failure: str = ""
    # True where what the host would drop is held for its next event that is heard.
    holds_context: bool = False
    # True where the host kills the hook after a few seconds, or does not wait for it.
    is_hurried: bool = False
    words: Words = Words()

    @property
    def conversation(self) -> str:
        """A subagent hears nothing that its parent was told. Empty if the host names none."""
        return f"{self.session} {self.subagent}".strip()


class Answer(NamedTuple):
    """`denial` stops the tool, `context` goes to the model, and `notice` to the person.

    `question` is why the person must agree before the tool runs.
    """

    denial: str = ""
    context: str = ""
    notice: str = ""
    question: str = ""


def text(fields: Mapping[str, Any], *keys: str) -> str:
    """The first of these keys that holds text. In a host's JSON, any may be missing or not text."""
    return next((value for key in keys if isinstance(value := fields.get(key), str) and value), "")


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
