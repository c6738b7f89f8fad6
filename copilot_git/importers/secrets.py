"""Masks the secrets in what is imported or exported, and says where they were."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from copilot_git.guard import Guard
from copilot_git.importers.report import Masked
from copilot_git.importers.rows import File
from copilot_git.markdown.encoding import RAW_BYTES, Unreadable, decode
from copilot_git.store import secrets


def mask_values(
    guard: Guard, place: str, path: str, values: Mapping[str, Any]
) -> tuple[dict[str, Any], list[Masked]]:
    """Another tool's keys and numbers are looked at too, since a commit would refuse them."""
    found: list[Masked] = []

    def mask(key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [mask(key, item) for item in value]
        if isinstance(value, Mapping):
            renamed = ((mask("key", name), item) for name, item in value.items())
            return {name: mask(name, item) for name, item in renamed}
        if value is None or isinstance(value, bool):
            return value
        text = {key: str(value)}
        findings = secrets.findings_in(guard, path, text)
        found.extend(Masked(place, key, each.line, each.rule) for _, each in findings)
        return secrets.masked(guard, path, text)[key] if findings else value

    return {key: mask(key, value) for key, value in values.items()}, found


def mask_file(guard: Guard, file: File) -> tuple[File, list[Masked]]:
    try:
        text, encoding = decode(file.data)
    except Unreadable:
        text, encoding = RAW_BYTES.decode(file.data), RAW_BYTES
    findings = guard.scan_text(text, file.path)
    if not findings:
        return file, []
    data = encoding.encode(guard.mask(text, file.path))
    found = [Masked(file.place, "content", each.line, each.rule) for each in findings]
    return replace(file, content=data), found
