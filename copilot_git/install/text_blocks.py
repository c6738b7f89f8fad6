"""The blocks that `tc install` keeps in shared files, and when one is the user's to keep."""

import re
import tomllib
from typing import Any, NamedTuple

from copilot_git.errors import Invalid
from copilot_git.install.manifest import MARK, WHOLE_FILE, Marked, Trace, mark
from copilot_git.install.workspace import line_end
from copilot_git.markdown import blocks

_EDITED = "you have edited the copilot-git block"
_SERVER_EDITED = "mcp_servers.copilot-git is yours, or you have edited it"


class Style(NamedTuple):
    template: str
    markers: blocks.Markers


MARKDOWN = Style(
    "<!-- {mark}: `tc install` updates this block, unless you edit it -->\n\n"
    "{body}\n\n<!-- end of copilot-git -->",
    blocks.Markers(rf"(?ms)^<!-- {MARK}[^\n]*\n\s*(?P<body>.*?)\s*^<!-- end of copilot-git -->"),
)
# No closing line: a host that edits its own TOML adds new tables before a final comment.
TOML = Style(
    "# Installed by {mark}\n{body}",
    blocks.Markers(rf"(?m)^# Installed by {MARK}\r?\n(?P<body>\[[^\r\n]*(?:\r?\n\w[^\r\n]*)*)"),
)
RULES = Style(
    "# Installed by {mark}\n{body}\n# end of copilot-git",
    blocks.Markers(rf"(?ms)^# Installed by {MARK}\r?\n(?P<body>.*?)\s*^# end of copilot-git"),
)
IGNORE_RULE = Style(
    TOML.template, blocks.Markers(rf"(?m)^# Installed by {MARK}\r?\n(?P<body>[^\r\n]*)")
)


def merge(
    body: str | None, before: str | None, trace: Trace, style: Style = MARKDOWN
) -> tuple[str | None, list[str]]:
    """Leaves the file with `body` as its block, or with none. Also says why a block was kept."""
    text = before or ""
    found = style.markers.find(text)
    if len(re.findall(rf"(?m)^(?:<!--|# Installed by) {MARK}", text)) > bool(found):
        raise Invalid("the copilot-git block is doubled or has lost its last line; delete it")
    # No formatter of Markdown touches the other styles, and earlier releases need their short mark.
    with_wording = style is MARKDOWN
    if found:
        marked = Marked(found["body"].replace("\r\n", "\n"), found)
        is_as_wanted = body is not None and marked.says(body)
        if is_as_wanted and (found["wording"] or not with_wording):
            return before, []
        if marked.edited and not is_as_wanted:
            return before, [_EDITED]
    if body is None and found:
        return blocks.remove_appended(found) or trace.empty.pop(WHOLE_FILE, None), []
    if body is None:
        return before, []
    block = style.template.format(mark=mark(body, with_wording=with_wording), body=body)
    if found:
        return blocks.replace(found, block, newline=line_end(before)), []
    if before == "":
        trace.empty[WHOLE_FILE] = ""
    return blocks.append(text, block, newline=line_end(before)), []


def without_block(text: str) -> str:
    return MARKDOWN.markers.remove(text)


def merge_server(
    body: str | None, before: str | None, trace: Trace
) -> tuple[str | None, list[str]]:
    """As `merge`, for the table of our MCP server in Codex's TOML."""
    server, found = _server(before), TOML.markers.find(before or "")
    if server is not None and server != (found and _server(found["body"])):
        is_as_wanted = server == _server(body) or not (body or found)
        return before, [] if is_as_wanted else [_SERVER_EDITED]
    after, kept = merge(body, before, trace, TOML)
    try:
        _server(after)
    except Invalid:
        raise Invalid(
            "mcp_servers cannot take another table; write it as [mcp_servers.NAME] tables"
        ) from None
    return after, kept


def _server(text: str | None) -> Any:
    try:
        servers = tomllib.loads(text or "").get("mcp_servers")
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"it is not valid TOML ({error}); mend it") from None
    return servers.get("copilot-git") if isinstance(servers, dict) else None
