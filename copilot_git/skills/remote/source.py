"""What the remote sources have in common."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from copilot_git.errors import CopilotError

MAX_SKILL_BYTES = 1024 * 1024

_Result = TypeVar("_Result")


class SourceFailed(CopilotError):
    """A source gave no usable answer. The message never holds a key or a password."""


@dataclass(frozen=True)
class RemoteSkill:
    """As its source gave it, so not yet through the guard. A search leaves `text` empty."""

    name: str
    description: str
    source: str
    author: str = ""
    version: str = ""
    text: str = ""


class RemoteSource(Protocol):
    """`address` tells one library or marketplace from another. Methods raise SourceFailed."""

    name: str
    address: str

    def fetch(self, name: str) -> RemoteSkill | None:
        """The skill with exactly this name, in any case."""

    def search(self, query: str, limit: int) -> list[RemoteSkill]: ...


def within(seconds: float, work: Callable[[], _Result]) -> _Result:
    """Runs `work` with an overall deadline. A socket timeout misses DNS and slow responses."""
    from concurrent.futures import Future

    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # noqa: BLE001
            outcome.set_exception(error)

    # An executor's thread would keep the process from ending.
    threading.Thread(target=run, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise SourceFailed(
            f"it timed out after {seconds:g} s; try again, or raise skills.timeout_seconds"
        ) from None
