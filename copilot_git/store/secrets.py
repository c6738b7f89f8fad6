"""Applies the guard to records and commits: refusing secrets going in, masking those coming out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from copilot_git.errors import Refused
from copilot_git.guard import Finding, Guard, Report, Skipped
from copilot_git.phrasing import first_few

_MOST_FINDINGS = 20


def masked(guard: Guard, path: str, values: Mapping[str, Any]) -> dict[str, Any]:
    def mask(key: str, text: str) -> str:
        return guard.mask(f"{key}: {text}", path).partition(f"{key}: ")[2] or guard.mask(text, path)

    return {key: map_text(key, value, mask) for key, value in values.items()}


def findings_in(guard: Guard, path: str, values: Mapping[str, Any]) -> list[tuple[str, Finding]]:
    """What the guard finds in each value, with the key that holds it."""
    found: list[tuple[str, Finding]] = []

    def scan(key: str, text: str) -> str:
        # The key is scanned too, as it will be in the file: `password:` makes a secret.
        found.extend((key, finding) for finding in guard.scan_text(f"{key}: {text}", path))
        return text

    for key, value in values.items():
        map_text(key, value, scan)
    return found


def enforce(report: Report, warn: Callable[[str], None], outcome: str, remedy: str) -> None:
    """Raises Refused for the findings that block, after a warning for all the rest."""
    if report.skipped:
        warn(skipped_notice(report.skipped))
    places = [(place_of(finding, "the message"), finding) for finding in report.findings]
    for place, finding in places:
        if finding.action != "block":
            warn(f"{place}: {finding.message} [{finding.rule}]")
    if blocking := [(place, finding) for place, finding in places if finding.action == "block"]:
        raise refusal(blocking, outcome, remedy)


def refusal(places: Sequence[tuple[str, Finding]], outcome: str, remedy: str) -> Refused:
    lines = [f"{outcome}, because the guard found:"]
    for place, finding in places[:_MOST_FINDINGS]:
        lines += (f"  {line}" for line in describe_finding(place, finding).split("\n"))
    if len(places) > _MOST_FINDINGS:
        lines.append(f"  and {len(places) - _MOST_FINDINGS} more; `tc guard scan` lists all")
    return Refused("\n".join([*lines, remedy]).rstrip())


def place_of(finding: Finding, without_path: str) -> str:
    if finding.path:
        return f"{finding.path}:{finding.line}"
    return without_path if finding.line else "the push"


def describe_finding(place: str, finding: Finding) -> str:
    advice = f"if it is harmless: {allow_command(finding)}"
    if finding.action == "ask":
        advice = "only the user can agree to this"
    return f"{place}: {finding.message} [{finding.rule}]\n  {advice}"


def allow_command(finding: Finding) -> str:
    return f'tc guard allow {finding.fingerprint} --reason "..."'


def skipped_notice(skipped: Sequence[Skipped]) -> str:
    named = first_few([f"{each.path} ({each.reason})" for each in skipped])
    return f"skipped, so not scanned: {named}"


def map_text(key: str, value: Any, change: Callable[[str, str], str]) -> Any:
    if isinstance(value, str):
        return change(key, value) if value else value
    if isinstance(value, list | tuple):
        return [map_text(key, item, change) for item in value]
    if isinstance(value, Mapping):
        return {name: map_text(name, item, change) for name, item in value.items()}
    return value
