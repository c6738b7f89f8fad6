"""A report as SARIF 2.1.0 and as GitHub Actions annotations."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from copilot_git import __version__
from copilot_git.guard import Finding, Report
from copilot_git.guard.findings import (
    CREDENTIAL_URL,
    DESTRUCTIVE_COMMAND,
    SECRET_DETECTION,
    SENSITIVE_FILE,
)
from copilot_git.store.secrets import allow_command
from copilot_git.store.settings import CONFIG_PATH

_LEVELS = {"block": "error", "warn": "warning"}
_DESCRIPTIONS = {
    SECRET_DETECTION: "A key, token or password is written in a file",
    CREDENTIAL_URL: "A URL holds a password",
    SENSITIVE_FILE: "A file of a kind that holds secrets",
    DESTRUCTIVE_COMMAND: "A command that destroys data",
}
# GitHub shows this many annotations of each level for one step.
_MOST_ANNOTATIONS = 10


def sarif(report: Report) -> dict[str, Any]:
    # A team's rule has one message, which describes it.
    rules = {each.rule: _DESCRIPTIONS.get(each.rule, each.message) for each in report.findings}
    driver = {
        "name": "copilot-git",
        "version": __version__,
        "rules": [
            {"id": rule, "shortDescription": {"text": rules[rule]}} for rule in sorted(rules)
        ],
    }
    notices = [
        {
            "level": "note",
            "message": {"text": f"Not scanned: {each.reason}"},
            "locations": [_location(each.path, 1)],
        }
        for each in report.skipped
    ]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": list(_results(report.findings)),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def github_annotations(report: Report) -> Iterator[str]:
    counts = Counter(finding.action for finding in report.findings)
    is_cut = any(count > _MOST_ANNOTATIONS for count in counts.values())
    for action, count in counts.items():
        if count > _MOST_ANNOTATIONS:
            summary = f"{count} findings. GitHub marks only a few; this step's log has them all."
            yield github_annotation(_LEVELS[action], summary, title="copilot-git")
    for finding in report.findings:
        place = {"file": finding.path, "line": finding.line} if finding.path else {}
        yield github_annotation(
            _LEVELS[finding.action], _advice(finding), **place, title=finding.rule
        )
        if is_cut and finding.path:
            # The log shows an annotation without its place.
            yield f"  at {_property(finding.path)}:{finding.line}"
    for each in report.skipped:
        yield github_annotation("notice", f"Not scanned: {each.reason}", file=each.path)


def github_annotation(level: str, message: str, **properties: object) -> str:
    """The line that makes GitHub Actions show a message. A property of None is left out."""
    given = (
        f"{key}={_property(str(each))}" for key, each in properties.items() if each is not None
    )
    return f"::{level} {','.join(given)}::{_data(message)}"


def _results(findings: Iterable[Finding]) -> Iterator[dict[str, Any]]:
    seen = Counter[tuple[str | None, str]]()
    for finding in findings:
        seen[finding.path, finding.fingerprint] += 1
        yield _result(finding, seen[finding.path, finding.fingerprint])


def _result(finding: Finding, occurrence: int) -> dict[str, Any]:
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.action],
        "message": {"text": _advice(finding)},
        # GitHub rejects a result with no file, and a commit's message has none.
        "locations": [
            _location(finding.path, finding.line) if finding.path else _location(CONFIG_PATH, 1)
        ],
        "partialFingerprints": {
            "copilotGit/v1": finding.fingerprint,
            # The only one by which GitHub knows an alert again.
            "primaryLocationLineHash": f"{finding.fingerprint}:{occurrence}",
        },
    }


def _location(path: str, line: int) -> dict[str, Any]:
    file = {"uri": quote(path, errors="surrogateescape")}
    return {"physicalLocation": {"artifactLocation": file, "region": {"startLine": line}}}


def _advice(finding: Finding) -> str:
    return f"{finding.message} If it is harmless: {allow_command(finding)}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
