"""Agents' and users' names."""


def same_agent(one: str | None, other: str | None) -> bool:
    """`@sara`, `sara` and `Sara` are one: other trackers write an assignee with an @."""
    return _plain(one) == _plain(other)


def credited(agent: str | None, user: str | None, *, short: bool = False) -> str:
    """`me (sara@example.com)`, or `me (sara)` where there is little room."""
    user = user and (user.partition("@")[0] or user if short else user)
    return f"{agent} ({user})" if agent and user else agent or user or ""


def _plain(name: str | None) -> str:
    return (name or "").strip().removeprefix("@").casefold()
