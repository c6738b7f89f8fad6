"""Picks the lines that say what went wrong out of a failed command's output."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_TROUBLE = re.compile(
    r"(?i)error|exception|fatal|panic|fail|denied|refused|cannot|can't|could ?n[o']t|unable|invalid"
    r"|not (?:found|allowed|permitted|supported|exist)|no such|no space|missing|unknown|unsupported"
    r"|timed? ?out|exceeded|abort|killed|violat|mismatch|conflict|deadlock|expired|too (?:many|l)"
    r"|already|out of|unauthori|forbidden|rejected|segmentation|\bERR\b|(?-i:\bE[A-Z]{4,}\b)"
)
# Stack frames, quoted source, and the lines with which tools sum up.
_PACKAGING = re.compile(
    r"(?i)^(?:at |File \"|#\d+ |\d+:? +0x|Traceback|goroutine |-->|\d* *[|│]|[>^~] |raise |throw "
    r"|exit (?:code|status)|make(?:\[\d+\])?: \*\*\*|[=_─⎯-]{3}|ok\b|\S+:\d+:? *(?:in \S+|\w+)?$"
    r"|(?:tests?|test (?:suites|files|result)|failures?)(?::| +\d)"
    r"|# \S+(?: \[|$)"
    r"|\d+ (?:tests? |errors?|failed|failing|problems?)|found \d+ errors?|note:|help:|BUILD FAILED)"
    r"|\b(?:complete log|could not compile|aborting due to|failed with exit code|ELIFECYCLE)"
    r"|Execution failed for task|(?-i:FAILED|PASSED)$"
)
# A test's verdict, which is news about the change and seldom about the project.
_VERDICT = re.compile(
    r"(?i)assert|\bexpect(?:ed)?\b.*(?:\b(?:got|but|received|actual|to)\b|\.to)|\bgot\b.*\bwant"
    r"|^(?:E +)?[-+]? ?(?:expected|received|actual|left|right|want|got|error trace)\b|not equal"
    r"|^(?-i:FAIL(?:ED|URE)?\b)"
)
# Where it happened. What is known about that file is told when the agent opens it.
_PLACE = re.compile(
    r"(?:thread '[^']*' panicked at |Diff in )?(?<![\w./\\-])[\w./\\-]{1,200}\.\w{1,4}"
    r"(?::\d+|\(\d+,\d+\))+:?"
)
_MOST_LINES, _LONGEST_LINE, _READ_AT_EACH_END = 8, 300, 20_000


class Failure(NamedTuple):
    """`error` is empty for an ordinary failing test.

    `verdicts` are the lines that look like a test's. Only a lesson that quotes one explains it.
    """

    error: str
    verdicts: str


def read_failure(output: str) -> Failure:
    ends = _READ_AT_EACH_END
    text = output if len(output) <= 2 * ends else f"{output[:ends]}\n{output[-ends:]}"
    lines = [line[:_LONGEST_LINE].rstrip() for line in _COLOUR.sub("", text).splitlines()]
    said = [line for line in lines if line and not _PACKAGING.search(line.strip())]
    others = [line for line in said if not _VERDICT.search(line.strip())]
    troubled = list(_troubled(others))
    if not troubled and len(others) == len(said):
        troubled = others[-3:]
    return Failure(
        _joined(troubled), _joined(each for each in said if _VERDICT.search(each.strip()))
    )


def _joined(lines: Iterable[str]) -> str:
    """The first and the last few, without their places."""
    kept = list(dict.fromkeys(filter(None, (_PLACE.sub("", line).strip() for line in lines))))
    half = _MOST_LINES // 2
    return "\n".join(kept if len(kept) <= _MOST_LINES else kept[:half] + kept[-half:])


def _troubled(lines: list[str]) -> Iterator[str]:
    """Each line that speaks of trouble, and the next two if they go on from it."""
    following = 0
    for before, line in pairwise(["", *lines]):
        goes_on = before.endswith(":") or line[0].isspace() or line.endswith(":")
        following = 3 if _TROUBLE.search(line) else following - 1 if goes_on else 0
        if following > 0:
            yield line
