"""`hook agent`: reads a host's event, and hands it to the module that answers such events."""

import contextlib
import json
from collections.abc import Mapping, Sequence
from importlib import import_module
from itertools import pairwise

from copilot_git.hooks import twins
from copilot_git.hooks.streams import read_input, say
from copilot_git.hosts import sender_of
from copilot_git.hosts.events import Answer, Event
from copilot_git.hosts.host import Host
from copilot_git.pipes import deliver
from copilot_git.terminal import printable

# Each module is imported only for its event, and has `answer(Event) -> Answer | None`.
_EVENTS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "SubagentStart": "subagent_start",
    "PreCompact": "before_compaction",
    "SessionEnd": "session_end",
}
# For a denial that cannot be printed. Hosts stop the tool call on this exit code.
_REFUSED = 2
_CANNOT_ASK = "This host cannot ask, so it is refused. Ask the user to make the change themselves."
_CUT = "\n[copilot-git left out the rest, to keep within the host's limit]"


def run_agent_hook(arguments: Sequence[str]) -> int:
    """0 even after a fault, which must not stop all work: hosts take another code as a refusal."""
    try:
        reply, denial = _reply(read_input(), _options(arguments)) or (None, "")
        if reply and not deliver(json.dumps(reply) + "\n") and denial:
            say(denial)
            return _REFUSED
    except Exception as error:  # noqa: BLE001
        say(f"the agent hook failed, and let this event pass: {type(error).__name__}: {error}")
    return 0


def _options(arguments: Sequence[str]) -> dict[str, str]:
    """Unknown ones are ignored, since a newer release may have written the host's settings."""
    return dict(pairwise(part for word in arguments for part in word.split("=", 1)))


def _reply(data: bytes, options: Mapping[str, str]) -> tuple[object, str] | None:
    """The reply in the host's format, and its reason to stop the tool, if any."""
    try:
        payload = json.loads(data)
    except ValueError:
        return None
    if not isinstance(payload, dict):
        return None
    host = sender_of(payload, named=options.get("--host", ""))
    event = host.read_event(payload, options.get("--event", ""))._replace(words=host.words)
    if event.name not in _EVENTS:
        return None
    if "--host" not in options and host.sends_again(payload, event):
        return None
    answer = _answer_once(host, event, is_global=options.get("--scope") == "global")
    if event.holds_context:
        from copilot_git.hooks.held_context import hold_or_release

        answer = hold_or_release(event, answer or Answer())
    if not answer or not any(answer):
        return None
    if answer.question and not host.can_ask:
        answer = Answer(denial=f"{answer.question} {_CANNOT_ASK}", notice=answer.notice)
    bounded = Answer(*(_bounded(printable(text), host.longest_text) for text in answer))
    return host.write_reply(event, bounded), bounded.denial or bounded.question


def _answer_once(host: Host, event: Event, *, is_global: bool) -> Answer | None:
    file = twins.event_file(host, event, is_global=is_global)
    if file and twins.is_answered(file, is_global=is_global):
        return None
    answer: Answer | None = import_module(f"copilot_git.hooks.{_EVENTS[event.name]}").answer(event)
    if file and answer and (answer.denial or (answer.question and not host.can_ask)):
        # The host may now skip the other hook, which must not let a second try pass for that.
        with contextlib.suppress(OSError):
            file.unlink()
    return answer


def _bounded(text: str, most_units: int) -> str:
    units = text.encode("utf-16-le", errors="replace")
    if len(units) <= 2 * most_units:
        return text
    return units[: 2 * most_units].decode("utf-16-le", errors="ignore") + _CUT
