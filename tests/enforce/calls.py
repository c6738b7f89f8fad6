"""Asks the agent hook about a tool call. No command here is ever run."""

from tests.hooks.events import claude_event, send


def reply(project, tool, *options, cwd=".", **given):
    event = claude_event(project, "PreToolUse", tool_name=tool, tool_input=given)
    return send(project, event | {"cwd": str(project.root / cwd)}, *options)


def verdict(project, tool="Bash", **given):
    """`pass`, `ask` or `deny`, and the reason."""
    specific = (reply(project, tool, **given) or {}).get("hookSpecificOutput", {})
    return specific.get("permissionDecision", "pass"), specific.get("permissionDecisionReason", "")


def decision(project, command, **options):
    return verdict(project, command=command, **options)[0]
