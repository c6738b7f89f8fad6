"""The raw findings for one text, before those already in earlier versions are dropped."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from copilot_git.guard.findings import Finding, Report, Skipped, compact, secret_fingerprint

MAX_FINDINGS_PER_RULE = 200


class Inspection(NamedTuple):
    """`secrets` pairs each finding with its value. Fingerprints are slow, so `report` adds them."""

    secrets: Sequence[tuple[Finding, str]] = ()
    others: Sequence[Finding] = ()
    skipped: Sequence[Skipped] = ()

    @property
    def is_clean(self) -> bool:
        return not self.secrets and not self.others

    def report(self, earlier: Iterable["Inspection"] = ()) -> Report:
        """Leaves out what an `earlier` version of the file has, so an old secret blocks no edit."""
        if self.is_clean:
            return Report([], self.skipped)
        known_values: set[str] = set()
        known_others: set[str] = set()
        for each in earlier:
            known_values.update(compact(value) for _, value in each.secrets)
            known_others.update(finding.fingerprint for finding in each.others)
        findings = [each for each in self.others if each.fingerprint not in known_others]
        listed: Counter[str] = Counter()
        for finding, value in self.secrets:
            if listed[finding.rule] < MAX_FINDINGS_PER_RULE and compact(value) not in known_values:
                listed[finding.rule] += 1
                findings.append(finding._replace(fingerprint=secret_fingerprint(value)))
        return Report(findings, self.skipped)
