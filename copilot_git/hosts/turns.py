"""What happened in a conversation, in terms that no host owns."""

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
