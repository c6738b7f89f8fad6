"""What people and models type from the habits of other tools, and what it means here.

An alias never shadows a real command or option, and none is listed in the help.
"""

import re
from collections.abc import Collection, Iterator
from itertools import islice

# By the words that a command line starts with. `a|b` is either word.
_COMMANDS = {
    "status|prime": "resume",
    "get|view|info|cat": "show",
    "find|grep": "search",
    "kanban": "board",
    "board view|show": "board",
    "stats|overview": "progress",
    "blame": "history",
    "remember": "memory store",
    "issue|todo": "task",
    "issues": "tasks",
    "task done|complete|close|finish|resolve": "task update --status completed",
    "task cancel|archive": "task update --status cancelled",
    "task block": "task update --status blocked",
    "task reopen|unblock": "task update --status pending",
    "task start|take": "task claim",
    "task stop|unclaim": "task release",
    "task ready": "task list --ready",
    "task blocked": "task list --status blocked",
    "task annotate": "task note",
    "task tick": "task check",
    "task uncheck|untick": "task check --undo",
    "task dep|depends|dependencies": "task deps",
    "task deps tree": "task tree",
    "task graph": "task tree",
    "task search|find": "search --kind task",
    "task board": "board",
    "task status|stats": "progress",
    "task log": "log",
    "task history": "history",
    "initiative create|new|add": "initiative start",
    "initiative done|close|finish": "initiative complete",
    "skill create|new|add": "skill save",
}
# `tc ready` is `tc task ready`.
_TASK_VERBS = (
    "create add new list ls next ready blocked update modify done complete close reopen cancel "
    "claim start note comment annotate check delete rm dep deps tree"
)
_EDITABLE = ("task", "memory", "prd", "stream", "wp", "initiative")
# `tc tasks` is `tc task list`.
_LISTABLE = (*_EDITABLE, "skill", "agent", "extension", "correction", "session")
# In any group, a word stands for the one of its row that the group has.
_SYNONYMS = (
    ("get", "show", "view", "info", "read", "cat"),
    ("create", "store", "add", "new"),
    ("update", "edit", "set", "modify"),
    ("list", "ls", "all"),
    ("delete", "remove", "rm", "del", "forget"),
    ("search", "find", "query", "recall"),
    ("note", "comment"),
)
# An option stands for the first of these that the command has.
_OPTIONS = {
    "--tags|--tag|--labels|--label|-l|--add-label|--add-tag": "--label --tag",
    "--remove-tag|--unlabel": "--remove-label",
    "--note|--notes|--comment|--reason|--message|-m|--append-notes": "--notes --text",
    "--body|-b|--desc|-d|--description|--content|--text": "--description --content --text",
    "--body-file|-F": "--file",
    "--assignee|--assign|--add-assignee|-a": "--agent",
    "--state|-s": "--status",
    "-p|--pri": "--priority",
    "-t": "--type --title",
    "--name|--title": "--title --name",
    "-n|-L|--max|--max-count": "--limit",
    "--dep|--deps|--depends|--blocked-by": "--depends-on",
    "--deadline|--due-date": "--due",
    "--defer|--wait": "--not-before",
    "--check-ac": "--check",
    "--uncheck-ac": "--uncheck",
}
_COMMA_SEPARATED = ("--tags", "--labels", "--dep", "--deps")
# Flags that ask for what is done here anyway.
_THE_DEFAULT = ("--plain", "--oneline", "--comments")
_STATES = {"open": "--open", "all": "--all"}
# The option that takes a word too many, as in `tc task deps add A B`.
_BARE_WORDS = {
    "task deps add": "--depends-on",
    "task deps remove": "--depends-on",
    "prd create": "--title",
    "stream create": "--name",
    "initiative start": "--name",
    "log": "--task",
}


def meant_command(words: list[str], commands: Collection[str]) -> list[str]:
    """The whole command line, with our words at its start. `commands` are the top-level ones."""
    if words[:1] == ["help"]:
        return [*meant_command(words[1:], commands), "--help"]
    first = words[0] if words else ""
    if first not in commands:
        singular = first[:-3] + "y" if first.endswith("ies") else first.removesuffix("s")
        if first in _TASK_VERBS.split():
            words = ["task", *words]
        elif singular in commands:
            is_list = singular in _LISTABLE and (not words[1:] or words[1].startswith("-"))
            words = [singular, *["list"] * is_list, *words[1:]]
    if words[:1] == ["task"] and words[1:] and re.match(r"(?i)task-|[a-z].*\d|\d", words[1]):
        return ["task", "get", *words[1:]]
    rest = [each for each in words[2:] if each not in ("--json", "--redact")]
    # With an option, `task edit` is `task update`, as in gh and Backlog.md.
    if words[1:2] == ["edit"] and words[0] in _EDITABLE and len(rest) == 1 and rest[0][:1] != "-":
        return words[1:]
    for guess, meant in _COMMANDS.items():
        parts = [part.split("|") for part in guess.split()]
        fits = len(words) >= len(parts) and all(map(list.__contains__, parts, words))
        if fits and (len(parts) > 1 or first not in commands):
            return meant_command([*meant.split(), *words[len(parts) :]], commands)
    return words


def meant_subcommand(word: str, commands: Collection[str]) -> str:
    synonyms = next((row for row in _SYNONYMS if word in row), ())
    return next((each for each in (word, *synonyms) if each in commands), word)


def meant_options(
    words: list[str], *, path: str, flags: Collection[str], valued: Collection[str], places: int
) -> list[str]:
    """A command's arguments under our names. `places` counts those that it takes by position."""
    meant: list[str] = []
    rest, bare_option = iter(words), _BARE_WORDS.get(path)
    for word in rest:
        name, has_value, value = word.partition("=")
        if word == "--":
            return [*meant, word, *rest]
        if word in valued:
            meant += [word, *_next(rest)]
        elif name in flags or name in valued:
            meant.append(word)
        elif option := _option_for(name, valued):
            values = [value] if has_value else _next(rest)
            meant += _spelled(name, option, values[0], flags) if values else [option]
        elif bare_option and not word.startswith("-"):
            is_spare = places == 0 and bare_option not in words
            meant += [bare_option, word] if is_spare else [word]
            places -= 1
        elif word == "--mermaid" and "--format" in valued:
            meant += ["--format", "mermaid"]
        elif word not in _THE_DEFAULT:
            meant.append(word)
    return meant


def _next(words: Iterator[str]) -> list[str]:
    return list(islice(words, 1))


def _option_for(guess: str, valued: Collection[str]) -> str | None:
    if not guess.startswith("-"):
        return None
    meanings = next((ours for row, ours in _OPTIONS.items() if guess in row.split("|")), "")
    return next((each for each in meanings.split() if each in valued), None)


def _spelled(guess: str, option: str, value: str, flags: Collection[str]) -> list[str]:
    if option == "--status" and _STATES.get(value) in flags:
        return [_STATES[value]]
    values = value.split(",") if guess in _COMMA_SEPARATED else [value]
    return [word for each in values for word in (option, each)]
