"""Reads a skill's frontmatter in the spellings that published skills use."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from copilot_git.markdown.conflicts import UNRESOLVED, conflict_line
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.fences import marked_lines
from copilot_git.markdown.header import load
from copilot_git.markdown.page import Page
from copilot_git.skills.skill import Skill
from copilot_git.store.fields import fold

# Keys are folded, so `trigger_files`, `trigger-files` and `triggerFiles` are one.
_LISTS = {
    "trigger_paths": ("triggerpaths", "triggerfiles", "globs", "paths", "applyto", "filepatterns"),
    "trigger_keywords": ("triggerkeywords", "triggers", "keywords"),
    "tags": ("tags", "qualitykeywords", "category", "skillcategory"),
    "platforms": ("platform", "platforms", "stack", "stacks", "language", "languages"),
    "related": ("relatedskills",),
}
_TOOLS = ("allowedtools", "tools")
# Commas inside braces or brackets belong to a glob, or to a tool's arguments.
_ITEM = re.compile(r"(?:\{[^{}]*\}|\([^()]*\)|[^,，、\n])+")
_TOOL = re.compile(r"(?:\([^()]*\)|[^,\s])+")
_BARE_GLOB = re.compile(r"(?m)^([ \t]*-[ \t]+)(\*[^\s']*)(?=[ \t]*(?:#.*)?\r?$)")
_DERIVED_DESCRIPTION_LENGTH = 300


def read_skill(page: Page, default_name: str) -> Skill:
    """Without a name or description, the folder's name and the first paragraph stand in."""
    if line := conflict_line(page.text):
        raise Unreadable(line, UNRESOLVED)
    values = _values(page)

    def first(*keys: str) -> str:
        return next((text for key in keys for text in _texts(values.get(key))), "")

    lists: dict[str, Any] = {
        field: _unique(item for key in keys for item in _items(values.get(key), _ITEM))
        for field, keys in _LISTS.items()
    }
    return Skill(
        name=first("name", "skillname") or default_name,
        description=" ".join(_texts(values.get("description"))) or _first_paragraph(page.body),
        version=first("version"),
        author=first("author", "owner"),
        when_to_use=_unique(_texts(values.get("whentouse"))),
        tools=_unique(item for key in _TOOLS for item in _items(values.get(key), _TOOL)),
        automatic=first("disablemodelinvocation").lower() not in ("true", "yes", "on", "1"),
        **lists,
    )


def frontmatter_of(page: Page) -> dict[str, Any]:
    # YAML takes the item `*.py` for an alias.
    entries = load(page._replace(header=_BARE_GLOB.sub(r"\1'\2'", page.header)))
    return {key: entry.value for key, entry in entries.items()}


def _values(page: Page) -> dict[str, Any]:
    """Top-level keys, over those under `metadata`."""
    values = {fold(key): value for key, value in frontmatter_of(page).items()}
    if isinstance(metadata := values.get("metadata"), Mapping):
        given = {key: value for key, value in values.items() if value}
        values = {fold(key): value for key, value in metadata.items()} | given
    if isinstance(triggers := values.get("triggers"), Mapping):
        by_kind = {fold(key): value for key, value in triggers.items()}
        paths = [by_kind.pop(key, None) for key in ("files", *_LISTS["trigger_paths"])]
        values["triggerpaths"] = [values.get("triggerpaths"), *paths]
        values["triggers"] = list(by_kind.values())
    return values


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str) and value.strip():
        yield " ".join(value.split())
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, Mapping):
        # An item with an unquoted colon.
        for key, item in value.items():
            yield " ".join([f"{key}:", *_texts(item)])


def _items(value: Any, item_pattern: re.Pattern[str]) -> Iterator[str]:
    if not isinstance(value, str):
        yield from _texts(value)
        return
    # A list in brackets that is not valid YAML arrives as text.
    listed = re.fullmatch(r"\[(.*)\]", value.strip(), re.DOTALL)
    for item in item_pattern.findall(listed[1] if listed else value):
        yield from _texts(item.strip().strip("'\""))


def _unique(items: Iterator[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))


def _first_paragraph(body: str) -> str:
    prose = "\n".join(line if is_prose else "" for line, is_prose in marked_lines(body))
    plain = re.sub(r"(?m)^\s*(#|@include\s|<!--).*", "", prose).strip()
    text = " ".join((plain or prose.strip("# \n")).split("\n\n")[0].split())
    if len(text) <= _DERIVED_DESCRIPTION_LENGTH:
        return text
    return text[:_DERIVED_DESCRIPTION_LENGTH].rsplit(" ", 1)[0] + "…"
