"""Adds an allowance to `config.yml`, and changes no other byte of it."""

import re
from dataclasses import dataclass

from copilot_git.errors import Invalid
from copilot_git.guard import Report
from copilot_git.guard.findings import FINGERPRINT_LENGTH
from copilot_git.markdown import emit
from copilot_git.markdown.encoding import Unreadable, decode
from copilot_git.markdown.header import Node, parse
from copilot_git.store import secrets
from copilot_git.store.settings import CONFIG_PATH
from copilot_git.store.store import Store


@dataclass(frozen=True)
class Allowed:
    """`added` is False when the settings allowed it already."""

    fingerprint: str
    path: str
    added: bool


def allow(store: Store, fingerprint: str, reason: str) -> Allowed:
    fingerprint, reason = fingerprint.strip().lower(), " ".join(reason.split())
    if not re.fullmatch(f"[0-9a-f]{{{FINGERPRINT_LENGTH}}}", fingerprint):
        # The error does not repeat the value: the user may have pasted the secret itself.
        raise Invalid(f"a fingerprint is {FINGERPRINT_LENGTH} hex digits; copy it from the refusal")
    if not reason.strip("."):
        raise Invalid("the reason is missing; say why the finding is harmless, for the reviewer")
    in_reason = Report(store.settings.guard.scan_text(reason))
    secrets.enforce(
        in_reason, store.warn, outcome="nothing was allowed", remedy="Leave it out of the reason."
    )
    with store.batch() as batch:
        text, encoding = decode(batch.read(CONFIG_PATH) or b"")
        listed = _allowances(text)
        if any(_allows_everywhere(each, fingerprint) for each in listed):
            return Allowed(fingerprint, CONFIG_PATH, added=False)
        entry = {"fingerprint": fingerprint, "reason": reason}
        edited = _with_entry(text, entry)
        if not _only_adds(text, edited, entry):
            raise Invalid(
                f"{CONFIG_PATH} cannot be edited safely in this layout; "
                f"add `- fingerprint: '{fingerprint}'` under guard.allow by hand"
            )
        batch.put(CONFIG_PATH, encoding.encode(edited))
    return Allowed(fingerprint, CONFIG_PATH, added=True)


def _allows_everywhere(entry: object, fingerprint: str) -> bool:
    if not isinstance(entry, dict) or entry.get("path") or entry.get("rule"):
        return False
    return str(entry.get("fingerprint")).lower() == fingerprint


def _guard_node(text: str) -> Node | None:
    return next((each.node for key, each in parse(text).items() if key.lower() == "guard"), None)


def _allow_node(guard: Node | None) -> Node | None:
    if not guard or not isinstance(guard.value, dict):
        return None
    return dict(zip(guard.value, guard.items, strict=True)).get("allow")


def _allowances(text: str) -> list[object]:
    node = _allow_node(_guard_node(text))
    return [item.value for item in node.items] if node else []


def _with_entry(text: str, entry: dict[str, str]) -> str:
    guard = _guard_node(text)
    listed = _allow_node(guard)
    item = [
        f"{'  ' if place else '- '}{key}: {emit.scalar(entry[key])}"
        for place, key in enumerate(entry)
    ]
    section = ["allow:", *_indented(item, "  ")]
    inline = emit.inline(entry, in_brackets=True)
    if guard is None:
        return _below(text, len(text.rstrip()), ["", "guard:", *_indented(section, "  ")])
    if listed is None:
        if guard.style == "flow":
            return _in_brackets(text, guard, f"allow: [{inline}]")
        if guard.items:
            return _below(text, guard.end, _indented(section, _indent_at(text, guard.start)))
        return _in_place_of(text, guard, section)
    if listed.items and listed.style == "block":
        return _below(text, listed.end, _indented(item, _indent_at(text, listed.items[0].start)))
    if listed.items or (listed.style == guard.style == "flow"):
        return _in_brackets(text, listed, inline)
    return _in_place_of(text, listed, item)


def _in_place_of(text: str, empty: Node, lines: list[str]) -> str:
    """Puts `lines` under a key whose value is nothing, `null` or `[]`."""
    start = len(text[: empty.start].rstrip())
    text = text[:start] + text[empty.end :]
    return _below(text, start, _indented(lines, _indent_at(text, start) + "  "))


def _in_brackets(text: str, node: Node, item: str) -> str:
    at = node.items[-1].end if node.items else node.start + 1
    return text[:at] + (", " if node.items else "") + item + text[at:]


def _below(text: str, index: int, lines: list[str]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    end = index + len(re.split(r"[\r\n]", text[index:], maxsplit=1)[0])
    return text[:end] + "".join(newline + line for line in lines) + text[end:]


def _indent_at(text: str, index: int) -> str:
    line = text[text.rfind("\n", 0, index) + 1 :]
    return line[: len(line) - len(line.lstrip(" "))]


def _indented(lines: list[str], indent: str) -> list[str]:
    return [indent + line for line in lines]


def _only_adds(before: str, after: str, entry: dict[str, str]) -> bool:
    try:
        old, new = (
            {key.lower(): each.value for key, each in parse(text).items()}
            for text in (before, after)
        )
    except Unreadable:
        return False
    section = old["guard"] if isinstance(old.get("guard"), dict) else {}
    assert isinstance(section, dict)
    return new == {**old, "guard": {**section, "allow": [*_allowances(before), entry]}}
