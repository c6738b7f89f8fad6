"""Tries learned checks on a command, and on the lines that changes to files add."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from copilot_git.enforce.checks import Check, unquoted
from copilot_git.guard import Finding, Guard, Report, Skipped
from copilot_git.guard.findings import LEARNED, fingerprint, question
from copilot_git.guard.inspection import MAX_FINDINGS_PER_RULE
from copilot_git.guard.scanner import allowed_lines
from copilot_git.guard.shell import Read
from copilot_git.guard.timed_search import ANYWHERE, AT_A_WORD, AT_THE_START, search_all
from copilot_git.phrasing import clipped
from copilot_git.store.kinds import is_in_store
from copilot_git.terminal import printable

_MOST_STALLS, _QUOTED_CHARACTERS = 3, 400
_PROSE = (".md", ".mdc", ".mdx", ".markdown")
# Their arguments are text to print or to look for, even without quotes.
_TAKE_TEXT = ("echo", "printf", "grep", "egrep", "rg", "man", "which", "type", "command")


class Revised(NamedTuple):
    """A file's text after a change, and in each parent. `commit` keeps changes apart."""

    path: str
    after: str
    before: Sequence[str] = ()
    commit: str = ""


class Subject(NamedTuple):
    """A line of a file, or a command, which has no path unless a file holds it."""

    text: str
    match_starts: int
    path: str
    line: int
    commit: str = ""
    has_allowing_comment: bool = False


class Violations(NamedTuple):
    """`unusable` are the checks that took too long, or matched everything."""

    found: list[tuple[Check, Subject]]
    unusable: list[Check]

    def report(self, guard: Guard, *, asks: bool = False) -> Report:
        """With `asks`, a line that allows itself by a comment is put to the user."""
        findings: dict[str, Finding] = {}
        listed: Counter[str] = Counter()
        for check, subject in self.found:
            rule, place = LEARNED + check.id, f"{subject.path}:{subject.line}"
            name = fingerprint(rule, subject.path, subject.text.strip())
            if guard.allows(rule, subject.path, name) or listed[rule] >= MAX_FINDINGS_PER_RULE:
                continue
            if not subject.has_allowing_comment:
                listed[rule] += 1
                words = printable(clipped(guard.mask(check.rule), _QUOTED_CHARACTERS))
                message = f'This breaks a rule of the project: "{words}"'
                action = "warn" if check.warn else "block"
                finding = Finding(rule, action, subject.path, subject.line, message, name)
                findings[rule + place] = finding
            elif asks and not check.warn:
                findings[place] = question(f"allows a finding of {rule} by a comment ({place})")
        reason = "its check is too slow or matches everything; see `tc lint`"
        return Report(list(findings.values()), [Skipped(c.path, reason) for c in self.unusable])


def violations(
    checks: Sequence[Check],
    files: Iterable[Revised],
    *,
    script: str = "",
    read: Read | None = None,
) -> Violations:
    """A line that was only moved or indented, within one commit, is not added."""
    added, removed = defaultdict[int, list[Subject]](list), defaultdict[int, list[Subject]](list)
    commands = _commands(script, read) if script else []
    for number, check in enumerate(checks):
        if check.on_commands:
            added[number] += (each for each in commands if check.may_match(unquoted(each.text)))
    for file in files:
        # Records may quote what is forbidden: the rule itself does.
        if not is_in_store(file.path):
            texts = [_Text(file, text) for text in (file.after, *file.before)]
            for number, check in enumerate(checks):
                new, gone = _difference(check, texts)
                added[number] += new
                removed[number] += gone
    return _tried([(checks[at], added[at], removed[at]) for at in sorted(added) if added[at]])


def _tried(work: list[tuple[Check, list[Subject], list[Subject]]]) -> Violations:
    outcome = Violations([], [])
    if not work:
        return outcome
    from copilot_git.guard.regexes import ORDINARY_LINES, matches_everything

    # Short lines go first, so that a minified file cannot use up their time.
    queues = [sorted({*new, *gone}, key=lambda each: len(each.text)) for _, new, gone in work]
    searches = [
        (check.regex, [*ORDINARY_LINES, *((each.text, each.match_starts) for each in queue)])
        for (check, _, _), queue in zip(work, queues, strict=True)
    ]
    results = search_all(searches, _MOST_STALLS)
    for (check, new, gone), queue, (hits, finished) in zip(work, queues, results, strict=True):
        if not finished or matches_everything(hits):
            outcome.unusable.append(check)
        if not matches_everything(hits):
            matched = {queue[at - len(ORDINARY_LINES)] for at in hits if at >= len(ORDINARY_LINES)}
            moved = Counter((each.commit, each.text.strip()) for each in gone if each in matched)
            for each in (each for each in new if each in matched):
                moved[each.commit, each.text.strip()] -= 1
                if moved[each.commit, each.text.strip()] < 0:
                    outcome.found.append((check, each))
    return outcome


def _difference(check: Check, texts: list["_Text"]) -> tuple[list[Subject], list[Subject]]:
    """What the first text gains and loses against the others, of all that may match."""
    after, *before = texts
    if not check.covers(after.file.path):
        return [], []
    subjects = after.subjects(check)
    old = [(each, text.line_above(each)) for text in before for each in text.subjects(check)]
    left, places = Counter(each.text for each, _ in old), {(s.text, above) for s, above in old}
    new = []
    # Of several equal lines, the new one is likely that with a new neighbour.
    for each in sorted(subjects, key=lambda s: (s.text, after.line_above(s)) not in places):
        left[each.text] -= 1
        if left[each.text] < 0:
            new.append(each)
    by_text = {each.text: each for each, _ in old}
    return sorted(new, key=lambda each: each.line), [by_text[text] for text in left.elements()]


class _Text:
    """One version of a file. Its parts are worked out once, and only if a check may match."""

    def __init__(self, file: Revised, text: str) -> None:
        self.file = file
        self._text = text.replace("\r\n", "\n")
        self._folded = self._text.casefold()
        self._is_prose = file.path.lower().endswith(_PROSE)
        self._lines: list[str] = []
        self._scripts: list[tuple[int, str, str]] | None = None

    def subjects(self, check: Check) -> list[Subject]:
        found = list(self._commands(check) if check.on_commands else self._text_lines(check))
        if not found:
            return found
        allowed, commit = allowed_lines(self._text), self.file.commit
        return [s._replace(commit=commit, has_allowing_comment=s.line in allowed) for s in found]

    def line_above(self, subject: Subject) -> str:
        return "".join(self._lines[subject.line - 2 : subject.line - 1])

    def _text_lines(self, check: Check) -> Iterator[Subject]:
        if not self._text or not check.may_match(self._folded):
            return
        self._lines = self._lines or self._text.split("\n")
        for number, line in enumerate(self._lines, 1):
            # A skill that the rule was folded into, or a guide, repeats its words.
            quotes_rule = self._is_prose and check.rule.rstrip(".") in line
            if line and not quotes_rule and check.may_match(line.casefold()):
                yield Subject(line, ANYWHERE, self.file.path, number)

    def _commands(self, check: Check) -> Iterator[Subject]:
        """Those of a script, a Makefile, a Dockerfile or a CI file. Prose runs nothing."""
        if self._scripts is None:
            from copilot_git.guard.scripts import scripts_in

            found = () if self._is_prose else scripts_in(self.file.path, self._text)
            self._scripts = [(offset, script, unquoted(script)) for offset, script in found]
        for offset, script, folded in self._scripts:
            for each in _commands(script) if check.may_match(folded) else ():
                if check.may_match(unquoted(each.text)):
                    yield each._replace(path=self.file.path, line=offset + each.line)


def _commands(script: str, read: Read | None = None) -> list[Subject]:
    """Each that runs: as it is written, without its program's folder, and as part of a pipe."""
    from copilot_git.guard.shell.walk import run_of

    run = run_of(script, read)
    found = []
    for command in (*run.commands, *run.wrappers):
        if command.name and not command.implied:
            starts = AT_THE_START if command.name in _TAKE_TEXT else AT_A_WORD
            for name in dict.fromkeys((command.name, command.program or command.name)):
                found.append(Subject(_spelled(name, command.args), starts, "", command.line))
    for writer in run.commands:
        if writer.reader and writer.name:
            ends = (writer, run.commands[writer.reader])
            pipe = " | ".join(_spelled(each.name, each.args) for each in ends)
            found.append(Subject(pipe, AT_THE_START, "", writer.line))
    return found


def _spelled(name: str, arguments: Sequence[str]) -> str:
    """An argument of several words was in quotes: it is text, such as a commit's message."""
    return " ".join([name, *("…" if len(each.split()) > 1 else each for each in arguments)])
