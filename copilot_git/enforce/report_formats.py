"""A report as SARIF 2.1.0 and as GitHub Actions annotations."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from copilot_git import __version__
from copilot_git.guard import Finding, Report
from copilot_git.store.secrets import allow_command
from copilot_git.store.settings import CONFIG_PATH

_LEVELS = {"block": "error", "warn": "warning"}


def sarif(report: Report) -> dict[str, Any]:
    rules = sorted({finding.rule for finding in report.findings})
    driver = {
        "name": "copilot-git",
        "version": __version__,
        "rules": [{"id": rule, "shortDescription": {"text": rule}} for rule in rules],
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
        "results": [_result(finding) for finding in report.findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def github_annotations(report: Report) -> Iterator[str]:
    for finding in report.findings:
        place = {"file": finding.path, "line": finding.line} if finding.path else {}
        yield github_annotation(
            _LEVELS[finding.action], _advice(finding), **place, title=finding.rule
        )
    for each in report.skipped:
        yield github_annotation("notice", f"Not scanned: {each.reason}", file=each.path)


def github_annotation(level: str, message: str, **properties: object) -> str:
    """The line that makes GitHub Actions show a message. A property of None is left out."""
    given = (
        f"{key}={_property(str(each))}" for key, each in properties.items() if each is not None
    )
    return f"::{level} {','.join(given)}::{_data(message)}"


def _result(finding: Finding) -> dict[str, Any]:
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.action],
        "message": {"text": _advice(finding)},
        # GitHub rejects a result with no file, and a commit's message has none.
        "locations": [
            _location(finding.path, finding.line) if finding.path else _location(CONFIG_PATH, 1)
        ],
        "partialFingerprints": {"copilotGit/v1": finding.fingerprint},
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
