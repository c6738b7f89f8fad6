"""A message's own sentences: no code, logs, quotations or other people's words."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from copilot_git.text.sentences import sentence_spans

_Item = TypeVar("_Item")

_MOST_SENTENCES, _LONGEST_SENTENCE, _MOST_UNCLOSED_TAGS = 80, 1000, 20

_MACHINE_TURN = re.compile(
    r"\s*(?:<(?:task-notification|local-command-|command-(?:name|message)|bash-|teammate-message"
    r"|user-prompt-submit-hook)|\[Request interrupted|This session is being continued from"
    r"|Stop hook feedback:)"
)
_OPENING_TAG = re.compile(r"<([a-z][\w-]*)(?: [^<>\n]{0,200})?>")
# A line of code, of a log or of a diff: indented, or with a prompt, a time or `ERROR` in front.
_PASTED_LINE = re.compile(
    r"""(?:\ {4}|\t)(?!\s*(?:[-*]|\d+[.)])\ )
    | \s*(?: [>$|{}\#] | // | /\* | --\ | @@ | \+ | \[[^\]]*\][\s:]
      | \d{4}-\d\d-\d\d | \d\d:\d\d:\d\d
      | (?:npm|yarn|pnpm)\ (?:WARN|ERR|warn|error|notice) | Traceback\ \( | File\ " | at\ \S+\ \(
      | (?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|PASS(?:ED)?|TODO|FIXME|E\ \ )\b
      | (?i:error|warning|fatal|hint|panic|remote|help|usage|deprecated)(?:\ ?\[?\w*\d\]?)?:
      | [\w.]*(?:Error|Exception|Warning): | \S+:\d+(?::\d+)?:\s | \S+:\d+:\d+\s | \d+:\d+\s )
    """,
    re.VERBOSE,
)
# As in "the reviewer wrote:". The paragraph that follows is not the user's.
_INTRODUCES_PASTE = re.compile(
    r"\b(?:says?|said|wrote|reads|prints?|output|logs?|error|message|e-?mail|comment|ticket|readme"
    r"|docs?|text|excerpt|following|translate|summari[sz]e|proofread|rewrite|review|got|get)\b"
    r"[^.:]{0,40}:\s*$",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'`[^`]{1,400}`|"[^"]{1,600}"|“[^”]{1,600}”|(?<!\w)\'[^\']{1,300}\'(?!\w)')
# Someone else's words, to the end of the sentence: "the docs say never call it twice".
_REPORTED = re.compile(
    r"(?<!\bI )(?<!\bwe )(?<!\byou )(?<!\bI just )(?<!\bI already )(?<!\bI never )(?<!let's )"
    r"\b(?:says|said|saying|tells? (?:me|us)|told (?:me|us)|recommends|claims|insists|warns"
    r"|complains|reads|according to|(?:docs|they|people|guidelines) (?:say|recommend)"
    r"|^(?:translate|proofread|rephrase|summari[sz]e|(?:write|add|draft) (?:a|an) \w+ that))\b(.+)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_QUESTION = re.compile(
    r"(?:(?:so|and|but|ok|okay|also|hey|hmm|btw|wait|actually),? )*"
    r"(?:(?:what|why|how|which|who)\b(?! I (?:meant|want|asked|said))|wh(?:at|ere)'?s\b"
    r"|(?:is|are|was|were|does|did|should|shall|would|could|can|will|has|have|when|where)(?:n'?t)? "
    r"(?:I|we|it|there|this|that|they|the|is|are|do|does|did|should)\b(?<!when I)(?<!when we)"
    r"(?<!when the)(?<!when it)(?<!when there)(?<!should the)|(?:do|did|are|have) (?:you|we|I)\b"
    r"|I(?:'m| am| was)? (?:wonder|curious)|(?:explain|tell me|check|find out) (?:why|whether|if))",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    """`plain` is `text` with `_` for each quoted or reported character, so offsets agree."""

    text: str
    plain: str
    listed: bool = False

    @property
    def asks(self) -> bool:
        return self.plain.rstrip("!").endswith("?") or bool(_QUESTION.match(self.plain))


def is_machine_turn(message: str) -> bool:
    """Hosts deliver notifications and a command's output as if the user had typed them."""
    return bool(_MACHINE_TURN.match(message))


def sentences(message: str) -> list[Sentence]:
    """Of a very long message only the first and last are read, as the middle is likely a paste."""
    if is_machine_turn(message):
        return []
    text = _without_tagged(message.replace("’", "'").lstrip("\ufeff"))
    lines = ends(list(_own_lines(text)), _MOST_SENTENCES)
    return ends([each for line in lines for each in _split(line)], _MOST_SENTENCES)


def ends(items: list[_Item], most: int) -> list[_Item]:
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]


def _without_tagged(text: str) -> str:
    """Drops what a host adds in tags of its own, such as a reminder or the editor's selection."""
    kept, position, unclosed = [], 0, set[str]()
    while len(unclosed) < _MOST_UNCLOSED_TAGS and (tag := _OPENING_TAG.search(text, position)):
        alone = text[tag.start() - 1 : tag.start()] in ("", "\n") or not tag[1].isalnum()
        closing = f"</{tag[1]}>"
        end = text.find(closing, tag.end()) if alone and closing not in unclosed else -1
        kept.append(text[position : tag.end() if end < 0 else tag.start()])
        position = tag.end() if end < 0 else end + len(closing)
        if alone and end < 0:
            unclosed.add(closing)
    return "".join(kept) + text[position:]


def _own_lines(text: str) -> Iterator[str]:
    fence, pasted, paste_begun, wrapped = "", False, False, ""
    for line in text.strip().splitlines():
        mark = line.lstrip()[:3]
        own = False
        if fence or (mark in ("```", "~~~", '"""') and line.count(mark) == 1):
            fence, pasted = ("" if mark == fence else fence or mark), False
        elif not line.strip():
            pasted = pasted and not paste_begun
        elif pasted:
            paste_begun = True
        elif not _PASTED_LINE.match(line):
            own, ending = True, line[-200:]
            pasted = bool(_INTRODUCES_PASTE.search(ending)) and not _is_own_list(ending)
            paste_begun = False
        if own and len(wrapped) > 60 and wrapped[-1] not in ".!?:" and line[0].islower():
            wrapped = f"{wrapped[: _LONGEST_SENTENCE * 10]} {line.rstrip()}"
            continue
        if wrapped:
            yield wrapped
        wrapped = line.rstrip() if own else ""
    if wrapped:
        yield wrapped


def _is_own_list(introduction: str) -> bool:
    """Whether the user wrote what follows, as after "review rules:" and not after "it says:"."""
    return bool(re.search(r"(?i)\b(?:rules?|remember|from now on|I said)\b", introduction))


def _split(line: str) -> Iterator[Sentence]:
    text = " ".join(_BULLET.sub("", line[: _LONGEST_SENTENCE * 10]).replace("**", "").split())
    plain = _QUOTED.sub(lambda quoted: "_" * len(quoted.group()), text)
    for span in sentence_spans(plain):
        own = _REPORTED.sub(_blanked, plain[span][:_LONGEST_SENTENCE])
        yield Sentence(text[span], own, listed=bool(_BULLET.match(line)))


def _blanked(reported: re.Match[str]) -> str:
    ending = "?" if reported[1].endswith("?") else "_"
    return reported.string[reported.start() : reported.start(1)] + ending.rjust(
        len(reported[1]), "_"
    )
