"""What a scan returns.

The records are named tuples because importing dataclasses costs more than a whole short scan.
"""

from collections.abc import Sequence
from typing import NamedTuple

SECRET_DETECTION = "secret-detection"
CREDENTIAL_URL = "credential-url"
SENSITIVE_FILE = "sensitive-file-protection"
DESTRUCTIVE_COMMAND = "destructive-command"
BUILT_IN_RULES = (SECRET_DETECTION, CREDENTIAL_URL, SENSITIVE_FILE, DESTRUCTIVE_COMMAND)
# No setting or allowance changes this one, and its action is `ask`.
SELF_PROTECTION = "self-protection"
# With a pattern's id after it, the rule of that pattern's check.
LEARNED = "learned:"

FINGERPRINT_LENGTH = 12
_GUESSABLE_LENGTH = 24
_STRETCH_ROUNDS = 10_000


class Finding(NamedTuple):
    """One thing that a rule objects to. The message never holds the secret."""

    rule: str
    action: str
    path: str
    line: int
    message: str
    fingerprint: str


class Skipped(NamedTuple):
    """A file whose content was not scanned, and why."""

    path: str
    reason: str


class Report(NamedTuple):
    """The findings of a scan, and what it could not look at."""

    findings: Sequence[Finding] = ()
    skipped: Sequence[Skipped] = ()

    @property
    def verdict(self) -> str:
        """`block`, `ask`, `warn` or `allow`: the strictest action among the findings."""
        actions = {finding.action for finding in self.findings}
        return next((each for each in ("block", "ask", "warn") if each in actions), "allow")

    def joined(self, other: "Report") -> "Report":
        skipped = dict.fromkeys([*self.skipped, *other.skipped])
        return Report([*self.findings, *other.findings], list(skipped))


class Secret(NamedTuple):
    """A stretch of text to keep out of the repository; `kind` names it in the mask."""

    start: int
    end: int
    rule: str
    kind: str
    message: str


def question(weakening: str) -> Finding:
    """The finding for a tool call that weakens the guard. It cannot be allowed in advance."""
    return Finding(SELF_PROTECTION, "ask", "", 1, f"This {weakening}.", fingerprint="")


def fingerprint(*parts: str) -> str:
    """A short, stable name for a finding that holds no secret."""
    import hashlib

    return hashlib.sha256(_encode("\0".join(parts))).hexdigest()[:FINGERPRINT_LENGTH]


def secret_fingerprint(value: str) -> str:
    """Depends only on the value, not its file. A short value is hashed slowly, against guessing."""
    import hashlib

    value = compact(value)
    rounds = _STRETCH_ROUNDS if len(value) < _GUESSABLE_LENGTH else 1
    digest = hashlib.pbkdf2_hmac(
        "sha256", _encode(value), salt=b"copilot-git guard", iterations=rounds
    )
    return digest.hex()[:FINGERPRINT_LENGTH]


def compact(value: str) -> str:
    """Strips whitespace and escaped line ends, so that a re-indented key compares equal."""
    return "".join(value.replace("\\n", "").replace("\\r", "").split())


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
