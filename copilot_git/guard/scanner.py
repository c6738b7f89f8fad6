"""Apply the rules, their actions and the allowances."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from copilot_git.guard.file_names import classify, describe_sensitive, is_env_file
from copilot_git.guard.file_text import text_to_scan
from copilot_git.guard.findings import (
    DESTRUCTIVE_COMMAND,
    SECRET_DETECTION,
    SENSITIVE_FILE,
    Finding,
    Report,
    Secret,
    Skipped,
    fingerprint,
    secret_fingerprint,
)
from copilot_git.guard.inspection import Inspection
from copilot_git.guard.secrets import find_secrets, replace_secrets
from copilot_git.guard.settings import TeamRule, read_settings

if TYPE_CHECKING:
    from copilot_git.guard.shell import Danger, Read, Site

ALLOW_COMMENTS = ("guard:allow", "gitleaks:allow", "pragma: allowlist secret")


class Guard:
    """The rules under one team's settings. Paths to allow are matched from the repository root."""

    def __init__(self, settings: Mapping[str, Any] | None = None) -> None:
        self._settings = read_settings(settings)
        self.protected_branches = self._settings.protected_branches
        self.max_file_bytes = self._settings.max_file_bytes

    def scan_text(self, text: str, path: str = "") -> list[Finding]:
        """Secrets, credential URLs and matches of the team's content rules."""
        return list(Inspection(self._secret_findings(text, path)).report().findings)

    def mask(self, text: str, path: str = "") -> str:
        """The text with a marker in place of all that `scan_text` finds."""
        # Repeat, since masking one secret can leave another next to a name such as `password`.
        while secrets := [secret for secret, _ in self._secrets(text, path)]:
            text = replace_secrets(text, secrets)
        return text

    def scan_path(self, path: str) -> list[Finding]:
        """Whether the name alone marks a file as sensitive."""
        kind = classify(path)
        return self._path_findings(path, kind.description if kind else "")

    def scan_file(self, path: str, data: bytes) -> Report:
        """A file's name and content. Content that cannot be scanned is reported as skipped."""
        return self.inspect(path, data).report()

    def inspect(self, path: str, data: bytes) -> Inspection:
        """As `scan_file`, for comparing one version of a file with others."""
        if len(data) > self.max_file_bytes:
            return self.inspect_unread(path)
        text = text_to_scan(data)
        if text is None:
            magic = data[:4].decode("ascii", "replace")
            description = describe_sensitive(path, magic, holds_secret=is_env_file(path))
            return Inspection([], self._path_findings(path, description), [Skipped(path, "binary")])
        secrets = self._secret_findings(text, path)
        description = describe_sensitive(path, text, holds_secret=bool(secrets))
        others = self._path_findings(path, description) + self._script_findings(path, text)
        return Inspection(secrets, others, [])

    def inspect_unread(self, path: str, reason: str = "") -> Inspection:
        """Judges the name alone. With no `reason`, the file is above `max_file_bytes`."""
        reason = reason or f"larger than {self.max_file_bytes / 2**20:g} MB (guard.max_file_mb)"
        return Inspection([], self.scan_path(path), [Skipped(path, reason)])

    def allows(self, rule: str, path: str, name: str) -> bool:
        """Whether the rule is off, or allowed at this path or for the fingerprint `name`."""
        return bool(self._allowed(rule, path) & {"", name})

    def protects(self, branch: str) -> bool:
        from fnmatch import fnmatchcase

        return any(fnmatchcase(branch, glob) for glob in self.protected_branches)

    def destructive_push(self, message: str, subject: str) -> list[Finding]:
        """The finding for a push that harms a protected branch, unless it is off or allowed."""
        return self._finding(DESTRUCTIVE_COMMAND, path="", line=0, message=message, subject=subject)

    def destructive_command(self, message: str, command: str) -> list[Finding]:
        """The finding for a command that the caller knows to destroy, unless off or allowed."""
        return self._finding(DESTRUCTIVE_COMMAND, path="", line=1, message=message, subject=command)

    def scan_command(
        self, command: str, site: "Site | None" = None, read: "Read | None" = None
    ) -> list[Finding]:
        """What a shell command would destroy or expose, and the team's command rules.

        `guard:allow` comments are ignored here, or a refused agent would add one and try again.
        With `read`, the files that it runs or uses are judged by their content.
        """
        from copilot_git.guard.shell import secret_printers, simple_commands

        findings = [
            finding
            for danger in self._dangers(command, "", site, read)
            for finding in self._danger_finding(danger, "", danger.line)
        ]
        for danger in secret_printers(command, read):
            findings += self._danger_finding(danger, "", danger.line, SECRET_DETECTION)
        findings += self._touched_findings(command, read)
        rules = self._team_rules("command")
        for run in dict.fromkeys(simple_commands(command)) if rules else ():
            for rule in rules:
                if rule.pattern.search(run):
                    findings += self._finding(
                        rule.id, path="", line=1, message=rule.message, subject=run
                    )
        return findings

    def _touched_findings(self, command: str, read: "Read | None") -> Iterator[Finding]:
        from copilot_git.guard.shell import env_file_misuses, touched_paths

        paths = touched_paths(command, lambda path: bool(self.scan_path(path)), read)
        misuses = env_file_misuses(command, read)
        for path in dict.fromkeys([*paths, *misuses]):
            text = read(path) if read and path in misuses else None
            is_harmless = bool(text) and not self.scan_file(path, str(text).encode()).findings
            for finding in self.scan_path(path):
                if finding.rule != SENSITIVE_FILE or not is_env_file(path):
                    yield finding
                elif path in misuses and not is_harmless:
                    yield finding._replace(message=f"This command {misuses[path]}")

    def _script_findings(self, path: str, text: str) -> list[Finding]:
        from copilot_git.guard.scripts import scripts_in

        dangers = [
            (danger, offset + danger.line)
            for offset, script in scripts_in(_posix(path), text)
            for danger in self._dangers(script, path)
            if danger.catastrophic
        ]
        excused = allowed_lines(text) if dangers else set()
        return [
            finding
            for danger, line in dangers
            if line not in excused
            for finding in self._danger_finding(danger, path, line)
        ]

    def _dangers(
        self, script: str, path: str, site: "Site | None" = None, read: "Read | None" = None
    ) -> list["Danger"]:
        from copilot_git.guard.shell import destructive_commands

        if "" in self._allowed(DESTRUCTIVE_COMMAND, path):
            return []
        return destructive_commands(script, self.protected_branches, site, read)

    def _danger_finding(
        self, danger: "Danger", path: str, line: int, rule: str = DESTRUCTIVE_COMMAND
    ) -> list[Finding]:
        actor = f"A command in {danger.file}" if danger.file else "This command"
        message = f"{actor} {danger.message}. Safer: {danger.safer}"
        return self._finding(rule, path, line, message, subject=danger.command)

    def _secret_findings(self, text: str, path: str) -> list[tuple[Finding, str]]:
        actions = self._settings.actions
        return [
            (Finding(rule, actions[rule], path, line, message, ""), text[start:end])
            for (start, end, rule, _, message), line in self._secrets(text, path)
        ]

    def _secrets(self, text: str, path: str) -> Iterator[tuple[Secret, int]]:
        """The secrets that are neither off nor allowed, each with its line."""
        secrets = find_secrets(text, self._team_rules("content"))
        if not secrets:
            return
        allowed = {rule: self._allowed(rule, path) for rule in {found.rule for found in secrets}}
        excused = allowed_lines(text)
        line, position = 1, 0
        for secret in secrets:
            line += text.count("\n", position, secret.start)
            position = secret.start
            names = allowed[secret.rule]
            if "" in names or line in excused:
                continue
            if not names or secret_fingerprint(text[secret.start : secret.end]) not in names:
                yield secret, line

    def _path_findings(self, path: str, description: str) -> list[Finding]:
        posix = _posix(path)
        objections = [
            (rule.id, rule.message)
            for rule in self._team_rules("path")
            if rule.pattern.search(posix)
        ]
        if description:
            advice = "Keep it out of git and of the conversation; share a copy with no real values."
            objections.insert(0, (SENSITIVE_FILE, f"This is {description}. {advice}"))
        return [
            finding
            for rule, message in objections
            for finding in self._finding(rule, path=path, line=1, message=message, subject=posix)
        ]

    def _finding(
        self, rule: str, path: str, line: int, message: str, subject: str
    ) -> list[Finding]:
        """One finding, or none if it is off or allowed. `subject` gives it its fingerprint."""
        name = fingerprint(rule, subject)
        if self.allows(rule, path, name):
            return []
        return [Finding(rule, self._settings.actions[rule], path, line, message, name)]

    def _allowed(self, rule: str, path: str) -> set[str]:
        """The fingerprints allowed for a rule at a path; "" stands for all of them."""
        if self._settings.actions.get(rule) == "off":
            return {""}
        entries = self._settings.allowances
        return {entry.fingerprint for entry in entries if entry.covers(rule, _posix(path))}

    def _team_rules(self, target: str) -> list[TeamRule]:
        return [
            rule
            for rule in self._settings.rules
            if rule.target == target and self._settings.actions[rule.id] != "off"
        ]


def allowed_lines(text: str) -> set[int]:
    """Lines with an allowing comment. One that stands alone covers the next line too."""
    lines: set[int] = set()
    for comment in ALLOW_COMMENTS:
        if comment in text:
            for number, line in enumerate(text.split("\n"), 1):
                before, found, _ = line.partition(comment)
                if found:
                    lines |= {number} if re.search(r"\w", before) else {number, number + 1}
    return lines


def _posix(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")
