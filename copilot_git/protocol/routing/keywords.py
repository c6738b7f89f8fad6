"""What steers the routing outright: magic keywords, as in `eco: fix: …`, and flags, as `--defect`.

The prompt hook imports this for every prompt, so it reads no table.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from copilot_git.errors import Invalid

MODIFIERS = ("eco", "fast", "max", "opus", "sonnet", "haiku", "auto", "ralph")
ACTIONS = ("fix", "add", "refactor", "optimize", "test", "doc", "deploy")
FLAGS = {
    "experience": "Force the experience flow.",
    "defect": "Force the defect flow.",
    "technical": "Force the technical flow.",
    "quick": "One agent and no checkpoint, for a trivial change.",
    "skip-sd": "Leave out service design.",
    "skip-uxd": "Leave out interaction design.",
    "skip-uids": "Leave out visual design.",
    "design-only": "Stop before anything is built.",
    "no-checkpoints": "Run the whole chain without asking for approval.",
    "verbose": "Checkpoint summaries of about 200 tokens, not 100.",
    "minimal": "Checkpoint summaries of about 50 tokens, not 100.",
}
_EXCLUSIVE = (
    ("experience", "defect", "technical"),
    ("verbose", "minimal"),
    ("quick", "design-only"),
)
# Many programs have these flags, so in "make --verbose print more" it is not meant for us.
_COMMONPLACE = ("verbose", "minimal", "quick")
_BEFORE_A_MENTION = ("a", "the", "add", "support", "with", "without", "for", "to", "on", "of", "in")
_AFTER_A_MENTION = ("flag", "flags", "option", "options", "argument")


class Keywords(NamedTuple):
    """`message` is what follows the keywords. Each of `errors` names one that was ignored."""

    modifier: str | None
    action: str | None
    message: str
    errors: list[str]


def parse_keywords(message: str) -> Keywords:
    """At most one modifier and then one action, at the start of the message."""
    modifier = action = None
    errors, position, pattern = [], 0, re.compile(r"\s*([A-Za-z]+):(?!\S)")
    while (found := pattern.match(message, position)) and found[1].lower() in MODIFIERS + ACTIONS:
        word, position = found[1].lower(), found.end()
        if word in ACTIONS and not action:
            action = word
        elif word in ACTIONS:
            errors.append(f"'{word}:' is ignored; give only one action keyword")
        elif modifier:
            errors.append(f"'{word}:' is ignored; give only one modifier")
        elif action:
            errors.append(f"'{word}:' is ignored; put the modifier before '{action}:'")
        else:
            modifier = word
    return Keywords(modifier, action, message[position:].strip(), list(dict.fromkeys(errors)))


def split_flags(text: str) -> tuple[str, set[str]]:
    """The text without its flags, and their names. `add a --verbose flag` has none."""
    words = list(re.finditer(r"\S+", text))
    spelled = [word[0].lower() for word in words]
    is_flag = [word.startswith("--") and word[2:] in FLAGS for word in spelled]
    prose = [at for at, word in enumerate(spelled) if not is_flag[at] and word[-1] != ":"] or [0]
    kept, flags, position = [], set(), 0
    for at, word in enumerate(words):
        if is_flag[at] and not _is_mentioned(spelled, at, prose[0] < at < prose[-1]):
            flags.add(spelled[at][2:])
            kept.append(text[position : word.start()].rstrip(" "))
            position = word.end()
    return "".join([*kept, text[position:]]).strip(), flags


def check_flags(flags: Collection[str]) -> None:
    if unknown := sorted(set(flags) - FLAGS.keys()):
        raise Invalid(f"--{unknown[0]} is not a flag; use one of --{', --'.join(FLAGS)}")
    for group in _EXCLUSIVE:
        if len(given := [name for name in group if name in flags]) > 1:
            raise Invalid(f"--{given[0]} and --{given[1]} exclude each other; give only one")


def _is_mentioned(words: list[str], at: int, amid_prose: bool) -> bool:
    before, after = "".join(words[max(at - 1, 0) : at]), "".join(words[at + 1 : at + 2])
    if words[at][2:] in _COMMONPLACE and (amid_prose or before in _BEFORE_A_MENTION):
        return True
    return after.rstrip(".,") in _AFTER_A_MENTION
