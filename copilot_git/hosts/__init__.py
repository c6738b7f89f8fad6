"""The agent hosts: one module for each, behind `host.Host`, and listed in the table below.

A host's module is imported only when it is asked for, so a hook loads just the one that called.
"""

from collections.abc import Collection, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from copilot_git.hosts.host import Host

# How a host's settings choose our MCP tools. A teammate's older program would refuse a flag.
TOOLS_VARIABLE, ALL_TOOLS, CORE_TOOLS = "COPILOT_GIT_TOOLS", "all", "core"

DEFAULT_HOST = "claude"
# The name that `--host` takes, and the module of this package whose `HOST` describes it.
HOSTS = {
    DEFAULT_HOST: "claude_code",
    "copilot": "copilot",
    "codex": "codex",
    "cursor": "cursor",
    "gemini": "gemini",
}
# The default host's hooks name no host, and these hosts can run them too. The first that has one
# of its fields in the event is the sender. A host that runs only its own hooks needs no entry.
_GUESTS = {
    "cursor": {"cursor_version", "workspace_roots", "conversation_id"},
    "copilot": {"sessionId", "toolName", "timestamp"},
    "codex": {"turn_id"},
}


def host_named(name: str) -> "Host":
    host: Host = import_module(f"{__name__}.{HOSTS[name]}").HOST
    return host


def default_host() -> "Host":
    """The one that is meant where none is named, as in a plain `tc install`."""
    return host_named(DEFAULT_HOST)


def hosts_named(names: Collection[str]) -> list["Host"]:
    """In the table's order."""
    return [host_named(name) for name in HOSTS if name in names]


def all_hosts() -> list["Host"]:
    return hosts_named(HOSTS)


def sender_of(payload: Mapping[str, Any], *, named: str) -> "Host":
    """The host that sent an event to a hook whose `--host` is `named`."""
    if named in HOSTS and named != DEFAULT_HOST:
        return host_named(named)
    guests = (name for name, fields in _GUESTS.items() if fields & payload.keys())
    return host_named(next(guests, DEFAULT_HOST))
