"""Writes the tool reference in docs/mcp.md from the server: python -m tests.mcp.reference"""

import json

from copilot_git.mcp.core_tools import SUMMARIES
from tests.mcp.client import connected
from tests.projects import CHECKOUT

PAGE = CHECKOUT / "docs" / "mcp.md"
MARK = "<!-- The rest is written by: python -m tests.mcp.reference -->\n"


def _argument(name, schema, required):
    kind = {"array": "list", "string": "text"}.get(schema["type"], schema["type"])
    facts = [" / ".join(schema.get("enum", ())) or kind]
    if "default" in schema:
        facts.append(f"default {json.dumps(schema['default'])}")
    shown = f"**`{name}`**" if name in required else f"`{name}`"
    return f"{shown} ({', '.join(facts)})"


def _row(tool):
    schema, hints = tool.input_schema, tool.annotations
    required = schema.get("required", ())
    arguments = ", ".join(_argument(*each, required) for each in schema["properties"].items())
    effect = "reads" if hints.read_only_hint else "replaces" if hints.destructive_hint else "writes"
    effect += ", network" if hints.open_world_hint else ""
    core = " (core)" if tool.name in SUMMARIES else ""
    return f"| `{tool.name}`{core} | {effect} | {tool.description} | {arguments} |"


def current_page():
    with connected(CHECKOUT) as server:
        tools = server.tools()
        resources = server.portal.call(server.client.list_resources).resources
    lines = ["", "| Tool | Effect | Description | Arguments |", "|---|---|---|---|"]
    lines += [*map(_row, tools), "", "## Resources", "", "| URI | Holds |", "|---|---|"]
    lines += [f"| `{each.uri}` | {each.description} |" for each in resources]
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8", newline="\n")
