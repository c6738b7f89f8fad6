"""Extract shell code from scripts, Makefiles, Dockerfiles, CI files and agents' Markdown."""

import re
from collections.abc import Iterator

_SHELL_FILE = (
    r"\.(?:sh|bash|zsh|ksh|command|bashrc|zshrc|bash_profile|profile|envrc)$|/\.husky/[\w-]+$"
)
_SHEBANG = r"#![^\n]{0,100}\b(?:ba|z|k|da|a)?sh\b"
_MAKEFILE = r"/(?:gnu)?makefile$|\.mk$"
_DOCKERFILE = r"[/.](?:docker|container)file$|/dockerfile\.(?!md$)[\w-]+$"
_CI_FILE = r"(?:/\.(?:github|circleci|gitea|forgejo)/.+|/action|/\.gitlab-ci)\.ya?ml$"
_AGENT_MARKDOWN = (
    r"/(?:\.(?:copilot|claude|agents|codex|cursor|gemini|windsurf|opencode)|agents|skills"
    r"|\.github/(?:prompts|instructions|chatmodes))/.*\.(?:md|mdc|markdown)$"
    r"|[/.](?:skill|agents?|claude|gemini|prompt|instructions|copilot-instructions)\.md$"
)
_CI_KEY = r"( *+(?:- +)?)(?:run|command|(?:before_|after_)?script): *+(.*)"
_FENCE = r"[ \t>]*+(?:(?:[-*]|\d+\.) +)?(`{3,}+|~{3,}+)[ \t]*+([\w-]*+)[^`]*+"
_SHELL_LANGUAGES = ("", "sh", "bash", "zsh", "ksh", "shell", "shellscript")
_SESSION_LANGUAGES = ("console", "terminal", "shell-session", "shellsession")
# Plain prohibitions only: "do not forget to run" and "to avoid stale state, run" are requests.
_PROHIBITION = (
    r"(?i)\b(?:never|do not|don['’]t|(?:must|should) ?n[o'’]t)[*_]*+"
    r"(?: ever| be)?(?: *+[*_]*+(?:[:!.,—]|$)"
    r"| (?:run|use|do|exec|type|try|past|call|writ|like|this))"
    r"|(?:^|[.!:] )\W{0,9}(?:avoid|bad|wrong|incorrect|unsafe|danger(?:ous)?|anti-?patterns?)\b"
    r"|\b(?:forbidden|prohibited|banned|blocked|refused|not allowed|to avoid\W{0,4}$)|❌|🚫|⛔"
)


def scripts_in(path: str, text: str) -> Iterator[tuple[int, str]]:
    """Each script in a file with this POSIX path, and how many lines come before it."""
    path = "/" + path.lower()
    text = text.replace("\r\n", "\n")
    if re.search(_SHELL_FILE, path) or re.match(_SHEBANG, text):
        yield 0, text
    elif re.search(_MAKEFILE, path):
        yield from _recipes(text)
    elif re.search(_DOCKERFILE, path):
        yield from _continued_lines(text, r"(?i:RUN) +(?:--\S+ +)*+")
    elif re.search(_CI_FILE, path):
        yield from _ci_steps(re.sub(r"\$\{\{[^\n{}]*\}\}", "value", text).split("\n"))
    elif re.search(_AGENT_MARKDOWN, path):
        yield from _code_blocks(text.split("\n"))


def _recipes(text: str) -> Iterator[tuple[int, str]]:
    for offset, recipe in _continued_lines(text, r"\t[@+ -]*+"):
        # Make fills in its own variables, and hands `$$` to the shell as `$`.
        recipe = re.sub(r"(?<!\$)\$[({]HOME[)}]", "$$HOME", recipe)
        parts = (re.sub(r"\$(?:[({][^(){}]*[)}]|.)", "value", part) for part in recipe.split("$$"))
        yield offset, "$".join(parts)


def _continued_lines(text: str, opening: str) -> Iterator[tuple[int, str]]:
    offset = position = 0
    for match in re.finditer(rf"(?m)^{opening}((?:.*\\\n)*+.*)", text):
        offset += text.count("\n", position, match.start())
        position = match.start()
        yield offset, match[1]


def _ci_steps(lines: list[str]) -> Iterator[tuple[int, str]]:
    index = 0
    while index < len(lines):
        match = re.fullmatch(_CI_KEY, lines[index])
        index += 1
        # A key with a mapping under it, as in CircleCI, holds the script further in.
        if not match or (not match[2] and "- " not in "".join(lines[index : index + 1])):
            continue
        start = index
        while index < len(lines) and not lines[index][: len(match[1]) + 1].strip(" -"):
            if match[2] and lines[index][: len(match[1]) + 1].strip():
                break
            index += 1
        if match[2][:1] in ("", "|", ">"):
            steps = (line.strip().removeprefix("- ") for line in lines[start:index])
            yield start, (" " if match[2].startswith(">") else "\n").join(steps)
        else:
            yield start - 1, re.sub(r"^([\"'])(.*)\1$", r"\2", match[2])


def _code_blocks(lines: list[str]) -> Iterator[tuple[int, str]]:
    index = prose_start = 0
    while index < len(lines):
        fence = re.fullmatch(_FENCE, lines[index])
        index += 1
        if not fence:
            continue
        start = index
        while index < len(lines) and not lines[index].lstrip(" \t>").startswith(fence[1]):
            index += 1
        language = fence[2].lower()
        is_shell = language in _SHELL_LANGUAGES + _SESSION_LANGUAGES
        if is_shell and not _introduces_a_warning(lines[prose_start : start - 1]):
            quoting = "> \t" if ">" in fence[0][: fence.start(1)] else " \t"
            block = [line.lstrip(quoting) for line in lines[start:index]]
            yield start, "\n".join(_without_warnings(_without_output(block)))
        index = prose_start = index + 1


def _introduces_a_warning(prose: list[str]) -> bool:
    """Whether the text just before a code block warns against it, as in "Never run this:"."""
    paragraph = "\n".join(prose[-5:]).rstrip().rpartition("\n\n")[2]
    item = re.split(r"\n(?=[ \t]*(?:[-*#]|\d+\.))", paragraph[-500:])[-1]
    return re.search(_PROHIBITION, item.replace("\n", " ")) is not None


def _without_output(block: list[str]) -> Iterator[str]:
    """In a block with prompts, only what follows a prompt is run."""
    has_prompts = any(line.startswith("$ ") for line in block)
    continued = False
    for line in block:
        is_run = not has_prompts or continued or line.startswith(("$ ", "#"))
        continued = is_run and line.endswith("\\")
        yield line.removeprefix("$ ") if is_run else ""


def _without_warnings(block: Iterator[str]) -> Iterator[str]:
    """Blanks the commands that a comment such as `# never do this` warns against.

    After a command, it covers that line. Alone, it covers all up to a blank line or a new comment.
    """
    prohibited = in_comment = False
    for line in block:
        code, _, comment = f" {line}".partition(" #")
        prohibits = bool(comment) and re.search(_PROHIBITION, comment[:500]) is not None
        if not code.strip():
            prohibited = prohibits or (prohibited and in_comment and bool(comment))
        in_comment = not code.strip()
        yield "" if prohibited or prohibits else line
