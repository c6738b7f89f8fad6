"""Whether a work product reports a passed or a failed check: by its key, or in its own words."""

import re
from collections.abc import Iterator

from copilot_git.markdown.fences import marked_lines
from copilot_git.store.record import Record

_MARKUP = r"[\s*_`]*"
# As in `## Verdict`, `## 4. Final verdict: fail`, `- **Verdict**: fail` and `| Verdict | fail |`.
_LABEL = re.compile(
    rf"(?i)[\W\d_]*+(?:(?:final|overall|qa|review|test|verification|my) )?verdict{_MARKUP}"
    r"(?:\([^()]*\))?[*_]*(?:$|[:|=#–—-]|(?=(?:is )?(?:pass|fail)))(.*)"
)
_OPENS_WITH_PASS = re.compile(
    r"(?i)[\W_]*(?:pass(?:ed)?|approved?)[*_`]*(?!\w|\s*[/:=]\s*(?:\d|fail))"
)
# Failures that are denied, or that show a test to be a good one: "fails without the fix".
_NO_FAILURE = re.compile(
    r"(?i)\b(?:(?:no|none|nothing|zero|0|not|never|without)\b(?: [\w-]+){0,2}? "
    r"(?:fail|block|reproduc|broken)\w*|\w+n't (?:fail|reproduc)\w*"
    r"|fail\w*\s*[:=]\s*(?:0|none)\b"
    r"|fail\w* (?:before|without)|(?:previously|formerly|used to) fail\w*"
    r"|fail\w* tests? now pass\w*|pass\s*/\s*fail)"
)
_FAILURE = re.compile(
    r"(?i)❌|^\W*block\b|(?<![a-z])(?:fail(?:s|ed|ing|ures?)?|blocked|rejected|reproduced|no-go"
    r"|request(?:ed|ing)?[ _]changes|changes[ _](?:requested|required|needed)"
    r"|still (?:broken|reproduces|happens|occurs)"
    r"|(?:not|\w+n't) (?:yet |a )?(?:pass\w*|fixed|approved|work\w*|resolved))(?![a-z])"
)
_SUCCESS = re.compile(r"(?i)✅|(?<![a-z])(?:pass(?:e[sd]|ing)?|approved?|no findings)(?![a-z])")
_ONE_WORD = re.compile(r"\W*\w+\W*")
_LONGEST_LINE = 1000


def verdict_of(product: Record) -> str | None:
    """`pass`, `fail` or None. Where the key and the text disagree, it has failed."""
    given = {product["verdict"], stated_verdict(product.body)}
    return next((each for each in ("fail", "pass") if each in given), None)


def stated_verdict(text: str) -> str | None:
    stated = list(_verdicts(text))
    if any(map(_is_failure, stated)):
        return "fail"
    return "pass" if any(map(_SUCCESS.search, stated)) else None


def _verdicts(text: str) -> Iterator[str]:
    """What follows each Verdict label on its line, or else the line or the list below it."""
    is_due = is_list = False
    for whole, is_prose in marked_lines(text):
        line = whole[:_LONGEST_LINE].rstrip()
        is_item = is_prose and line.startswith(("- ", "* "))
        if is_prose and (found := _LABEL.match(line)):
            line, is_due, is_item = found[1], True, False
        elif is_prose and line.startswith("#") and not _ONE_WORD.fullmatch(line):
            is_due = False
        has_words = re.search(r"[^\W_]|[❌✅]", line) and not line.lstrip().startswith("```")
        if has_words and (is_due or (is_list and is_item)):
            # A list that opens with the bare verdict goes on with remarks.
            is_due, is_list = False, is_item and not _OPENS_WITH_PASS.match(line)
            yield line
        elif has_words:
            is_list = False


def _is_failure(verdict: str) -> bool:
    """Only its first sentence counts: the next may tell of the fault that was mended."""
    if _OPENS_WITH_PASS.match(verdict):
        return False
    sentence = re.split(r"(?<=\w)[.!]\s", verdict.replace("’", "'"))[0]
    return bool(_FAILURE.search(_NO_FAILURE.sub(" ", sentence)))
