"""What happened in a conversation, in terms that no host owns."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple


class Typed(NamedTuple):
    """What came in the user's name. `follows_command` is for "a b" in "/review a b"."""

    text: str
    session: str | None
    follows_command: bool = False


class Reply(NamedTuple):
    text: str


class Invoked(NamedTuple):
    """A skill or an agent was started. A typed /command counts as a skill, which may not exist."""

    kind: Literal["skill", "agent"]
    name: str
    by_command: bool = False


Turn = Typed | Reply | Invoked

# The words after these are meant for the host or for reflection, and not for the agent.
_OWN_COMMANDS = r"(?:.*:)?(?:reflect.*|compact|compress|clear|rename|model|resume|export)"


def typed_turns(text: str, session: str | None, *, sign: str = "/") -> Iterator[Turn]:
    """For a message as it was typed, which may start with a command."""
    if command := re.match(rf"{re.escape(sign)}([a-z][\w:.-]{{0,200}})(?!\S)", text):
        yield from command_turns(command[1], text[command.end() :], session)
    elif text:
        yield Typed(text, session)


def command_turns(name: str, arguments: str, session: str | None) -> Iterator[Turn]:
    if not re.fullmatch(_OWN_COMMANDS, name):
        yield Invoked("skill", name, by_command=True)
        if arguments.strip():
            yield Typed(arguments.strip(), session, follows_command=True)
