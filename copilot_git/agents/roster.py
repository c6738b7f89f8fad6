"""Which agents there are, and who stands in for one that is missing."""

import os
from collections.abc import Collection
from pathlib import Path

from copilot_git.bundled import bundled
from copilot_git.errors import NotFound
from copilot_git.knowledge.manifest import AGENT_NAME

GENERALIST = "me"
# Every bundled agent, with the one nearest to its work.
ALTERNATIVES = {
    "me": "ta",
    "ta": "me",
    "qa": "me",
    "sec": "cr",
    "doc": "me",
    "do": "me",
    "sd": "uxd",
    "uxd": "sd",
    "uids": "uxd",
    "uid": "me",
    "cw": "doc",
    "cco": "sd",
    "kc": "doc",
    "cr": "qa",
}
# What people and other tools call these roles. A name may have a platform before one.
_ROLES = {
    "me": "engineer developer",
    "ta": "architect",
    "qa": "tester qa-engineer test-engineer debugger",
    "sec": "security security-auditor security-reviewer security-engineer",
    "doc": "docs documentation technical-writer",
    "do": "devops devops-engineer sre",
    "sd": "service-designer",
    "uxd": "ux ux-designer",
    "uids": "ui-designer visual-designer",
    "uid": "ui-developer frontend-developer frontend-engineer",
    "cw": "copywriter",
    "cco": "creative-director creative-chief-officer",
    "kc": "knowledge-copilot",
    "cr": "reviewer",
}


def template_file(name: str) -> Path:
    return bundled("templates") / "agents" / f"{name}.md"


def available_agents(added: Collection[str] = ()) -> list[str]:
    """The bundled ones whose file is there, then those that overrides add."""
    present = [
        name for name in ALTERNATIVES if name in added or os.path.isfile(template_file(name))
    ]
    return present + sorted(set(added) - set(present))


def stand_in(name: str, available: Collection[str]) -> str:
    """The agent that takes the work of one that is not available."""
    candidate, tried = ALTERNATIVES.get(name) or _by_role(name), set()
    if not candidate:
        raise NotFound(_unknown(name, available))
    while candidate not in available and candidate not in tried:
        tried.add(candidate)
        candidate = ALTERNATIVES[candidate]
    for choice in (candidate, GENERALIST):
        if choice in available:
            return choice
    raise NotFound(f"{template_file(name)} and its alternatives are missing; reinstall copilot-git")


def _by_role(name: str) -> str | None:
    """The longest role that the name ends in: `ios-architect` is an architect."""
    spelled = "-" + name.replace("_", "-").replace(" ", "-")
    roles = {role: agent for agent, listed in _ROLES.items() for role in listed.split()}
    fitting = [role for role in roles if spelled.endswith(f"-{role}")]
    return roles[max(fitting, key=len)] if fitting else None


def _unknown(name: str, available: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, list(available), 1, 0.7) if AGENT_NAME.fullmatch(name) else []
    alternative = close[0] if close else GENERALIST
    return f"There is no agent '{name}'; use {alternative} instead, or see `tc agent list`"
