"""Makes a SKILL.md that follows the Agent Skills specification."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from copilot_git.errors import Invalid
from copilot_git.markdown.edit import set_values
from copilot_git.markdown.emit import new_page
from copilot_git.markdown.page import Page
from copilot_git.portability import is_device_name
from copilot_git.skills.frontmatter import frontmatter_of, read_skill
from copilot_git.store.fields import fold

LONG_LINES, MAX_LINES = 400, 500

_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_MAX_NAME, _MAX_DESCRIPTION, _MAX_COMPATIBILITY = 64, 1024, 500
_ORDER = ("name", "description", "license", "compatibility", "allowed-tools", "metadata")
_READ_APART = ("name", "skillname", "description", "allowedtools", "tools", "metadata")


def check_name(name: str) -> None:
    if len(name) > _MAX_NAME or not _NAME.fullmatch(name) or is_device_name(name):
        raise Invalid(
            f"a skill's name has 1 to {_MAX_NAME} of a-z, 0-9 and single inner hyphens, and is not "
            "a Windows device's; use one such as api-review"
        )


def skill_page(
    name: str,
    description: str | None,
    given: Page,
    metadata: Mapping[str, str | Sequence[str] | None],
    existing: Page | None = None,
) -> Page:
    """`given` is the content, whose own frontmatter fills in what is missing.

    Keys that the specification lacks go under `metadata`, as text. Of an existing file, the keys
    and comments that this does not set are kept.
    """
    check_name(name)
    if not given.body.strip():
        raise Invalid("the skill has no content; give its instructions")
    values = _spec_values(name, description, given)
    kept = frontmatter_of(existing) if existing else {}
    _check_length(
        "description", values.get("description") or kept.get("description"), _MAX_DESCRIPTION
    )
    if "compatibility" in values:
        _check_length("compatibility", values["compatibility"], _MAX_COMPATIBILITY)
    added = values.pop("metadata") | {key: _text(value) for key, value in metadata.items() if value}
    if added:
        values["metadata"] = _mapping(kept.get("metadata")) | added
    if existing:
        changed = {key: value for key, value in values.items() if kept.get(key) != value}
        page = set_values(existing, changed, _ORDER).with_body(given.body.strip("\n"))
    else:
        page = new_page(values, given.body.strip("\n"))
    if (lines := len(page.text.splitlines())) > MAX_LINES:
        raise Invalid(
            f"the skill has {lines} lines, over the limit of {MAX_LINES}; "
            "move the detail to files beside it"
        )
    return page


def moved_keys(given: Page) -> list[str]:
    """The content's keys that go under `metadata`."""
    values = frontmatter_of(given)
    return [key for key in values if values[key] and fold(key) not in (*_READ_APART, *_ORDER)]


def _spec_values(name: str, description: str | None, given: Page) -> dict[str, Any]:
    written = frontmatter_of(given)
    folded = {fold(key): value for key, value in written.items()}
    values = {
        "name": name,
        "description": _text(description or folded.get("description")),
        "license": _text(folded.get("license")),
        "compatibility": _text(folded.get("compatibility")),
        "allowed-tools": " ".join(read_skill(given, name).tools),
    }
    metadata = _mapping(folded.get("metadata")) | {key: written[key] for key in moved_keys(given)}
    as_text = {key: _text(value) for key, value in metadata.items() if value}
    return {key: value for key, value in values.items() if value} | {"metadata": as_text}


def _check_length(key: str, text: object, most: int) -> None:
    if not text:
        raise Invalid(f"the skill needs a {key}: what it is for, and when to use it")
    if len(str(text)) > most:
        raise Invalid(f"the {key} has over {most} characters; shorten it")


def _mapping(value: Any) -> dict[str, Any]:
    return dict(value) if isinstance(value, Mapping) else {}


def _text(value: Any) -> str:
    """One line: some hosts drop a skill whose description is wrapped."""
    if isinstance(value, str | None):
        return " ".join((value or "").split())
    if not isinstance(value, Mapping) and all(isinstance(item, str) for item in value):
        return ", ".join(map(_text, value))
    return json.dumps(value, ensure_ascii=False)
