"""Inline Python, JavaScript, Ruby, Perl, PHP and awk, read as the commands they amount to."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from copilot_git.guard.shell.command import Command, Script
from copilot_git.guard.shell.words import unescape

_CODE_OPTION = re.compile(r"-[BIuwl]*[ceEpr]|--eval|--print|--command|--execute|eval|runner")
# An unclosed string runs to the end, so that no text is scanned twice.
_TOKEN = re.compile(
    r"""(?P<string>"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)"""
    r"""|"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|`[^`]*+`?)"""
    r"|(?:\#|//)[^\n]*|(?P<name>[\w$]+)|(?P<mark>\S|\n)",
    re.S,
)
# The name of a function, and the command that does the same to its first argument.
_EQUIVALENTS = {
    name: command.split()
    for names, command in {
        "rmtree rmSync rmdirSync removeSync emptyDirSync rm rm_rf rm_r rimraf": "rm -r --",
        "remove_tree remove_dir remove_entry remove_entry_secure unlink unlinkSync": "rm -r --",
        "open readFile readFileSync writeFile writeFileSync appendFileSync read readlines": "cat",
        "createReadStream file_get_contents file_put_contents write_file dotenv_values": "cat",
        "copy copyfile copyFileSync readTextFile": "cat",
        "execute executescript query exec_driver_sql exec run": "psql -c",
    }.items()
    for name in names.split()
}
_SPAWNING = """
    system popen Popen run call check_call check_output getoutput exec execSync execFile
    execFileSync spawn spawnSync shell_exec passthru
"""
_SPAWNS = frozenset(_SPAWNING.split())
_PATH_METHODS = ("read_text", "read_bytes", "write_text", "write_bytes")
_KNOWN_FOLDERS = {
    **dict.fromkeys(("home", "homedir", "HOME"), "~"),
    **dict.fromkeys(("getcwd", "cwd", "pwd"), "."),
    "parent": "..",
}
_LISTINGS = ("listdir", "scandir", "iterdir", "readdirSync")
_PLUMBING = """
    os path Path pathlib join resolve expanduser expandvars abspath str environ getenv get env
    ENV $ENV process require Dir File expand_path r f text glob fs
"""
_IGNORED = frozenset(_PLUMBING.split())
# The calls of database and cloud libraries. "@" marks where the function's name starts.
_LIBRARY_CALLS = (
    (r"\.@(drop_all|dropDatabase|drop_database|flushall|flushdb)\b", ("dropdb", "database")),
    (
        r"objects\.all\(\)\.@delete\b|[A-Z]\w*(\.@(delete|destroy)_all|::@truncate)\b"
        r"|\.@(deleteMany|delete_many)\((\{\})?\)|\.@sync\(\{force:true",
        ("psql", "-c", "DELETE FROM model"),
    ),
    (
        r"\.@(delete_(table|bucket|db_instance)|terminate_instances)\(",
        ("aws", "any", "delete-resource"),
    ),
)
_LIBRARY_VERBS = ("drop", "flush", "delete", "destroy", "truncate", "sync", "terminate")
_WINDOW = 60
_MAX_VALUE = 1000

_Token = tuple[str, str]


def run_by_interpreter(
    command: Command, text_of: Callable[[str], str]
) -> Iterator[Command | Script]:
    args = [part for arg in command.args for part in re.split(r"(?<=^--execute)=", arg)]
    if args[:1] == ["-m"] and len(args) > 1:
        yield command.running(args[1:])._replace(implied=True)
        return
    code = [value for flag, value in pairwise(args) if _CODE_OPTION.fullmatch(flag)]
    if command.name.endswith("awk"):
        code = command.operands(("-F", "-v", "-f"))[:1]
    elif not code:
        files = [] if "-" in args[:2] else command.operands()
        code = [text_of(files[0]) if files else command.stdin]
    for text in code:
        yield from _calls(text, command)


def _calls(code: str, command: Command) -> Iterator[Command | Script]:
    if command.name.startswith(("ruby", "perl")):
        code = re.sub(r"(?:qx|%x)[({]([^(){}\n]*)[)}]", r"`\1`", code)
    tokens = [(m.lastgroup, m[0]) for m in _TOKEN.finditer(code) if m.lastgroup]
    implied = command._replace(implied=True, stdin="")
    variables = _loop_variables(tokens)
    for index, (kind, text) in enumerate(tokens):
        if text[0] == "`" and command.name.startswith(("ruby", "perl", "php")):
            yield Script(text.strip("`"), command)
        if kind != "name":
            continue
        before = "".join(word[:40] for _, word in tokens[max(index - 6, 0) : index])
        following = tokens[index + 1 : index + _WINDOW]
        if following[:1] == [("mark", "=")]:
            variables[text] = [part[:_MAX_VALUE] for part in _argument(following[1:], variables)]
        elif text == "Path" and any(name in _PATH_METHODS for _, name in following[:6]):
            yield implied.running(["cat", *_argument(following, variables)])
        elif text == "Path" and ("name", "unlink") in following[:6]:
            yield implied.running(["rm", "--", *_argument(following, variables)])
        elif text.startswith(_LIBRARY_VERBS):
            call = f"{before}@{text[:40]}" + "".join(word[:40] for _, word in following[:6])
            yield from (
                implied.running(words) for regex, words in _LIBRARY_CALLS if re.search(regex, call)
            )
        elif text == "remove" and before.endswith(("os.", "Deno.")):
            yield from _call("unlink", following, variables, implied)
        elif text == "open" and any(word.strip("'\"") in ("w", "wb") for _, word in following[:4]):
            yield implied.running(["tee", "/".join(_argument(following, variables))])
        # JavaScript's `/pattern/.exec(text)` starts no process.
        elif (text in _EQUIVALENTS or text in _SPAWNS) and not before.endswith("/."):
            yield from _call(text, following, variables, implied)


def _loop_variables(tokens: list[_Token]) -> dict[str, list[str]]:
    """Maps each variable that loops over files to a glob: `for f in listdir("a")` gives a/*.

    This is a separate pass, since a comprehension uses its variable before the `for`. Code with an
    `if` gets none, since the condition may skip files.
    """
    words = [text for _, text in tokens]
    variables: dict[str, list[str]] = {}
    for index, word in enumerate(words) if "if" not in words else ():
        if index and word in ("in", "of") and "for" in words[max(index - 4, 0) : index]:
            source = tokens[index + 1 : index + _WINDOW]
            end = next((n + 1 for n, (_, text) in enumerate(source) if text == ")"), 0)
            named = [token for token in source[:end] if token[1] not in _LISTINGS]
            if len(named) < end or ("name", "glob") in named:
                parts = _argument(named, {}) + ["*"] * (len(named) < end)
                variables[words[index - 1]] = [part[:_MAX_VALUE] for part in parts]
    return variables


def _call(
    name: str, following: list[_Token], variables: dict[str, list[str]], implied: Command
) -> Iterator[Command | Script]:
    parts = _argument(following, variables, whole_call=name in _SPAWNS)
    if not parts:
        return
    if name in _EQUIVALENTS:
        yield implied.running([*_EQUIVALENTS[name], "/".join(parts)])
    if name in _SPAWNS:
        real = implied._replace(implied=False)
        yield (
            Script("".join(parts) if parts[0][-1:] == " " else parts[0], real)
            if " " in parts[0]
            else real.running(parts)
        )


def _argument(
    tokens: list[_Token], variables: dict[str, list[str]], *, whole_call: bool = False
) -> list[str]:
    """The strings of the first argument, or of all positional ones; `$()` where one is unknown."""
    parts: list[str] = []
    depth = 0
    level = int(tokens[:1] == [("mark", "(")])
    for (kind, text), (_, after) in zip(tokens, [*tokens[1:], ("", "")], strict=False):
        if kind == "mark":
            depth += (text in "([{") - (text in ")]}")
            ends = text in ";\n" and depth == 0
            if ends or depth < level or (text == "," and depth == level and not whole_call):
                break
        elif after in ("=", ":"):
            if parts:
                break
        else:
            parts += _strings(kind, text, variables)
    return parts[:_WINDOW]


def _strings(kind: str, text: str, variables: dict[str, list[str]]) -> list[str]:
    if kind == "string":
        margin = 3 if text[:3] in ('"""', "'''") else 1
        value = re.sub(r"^\$\{?HOME\b\}?|^HOME$", "~", unescape(text[margin:-margin]))
        return [] if value in ("os", "node:os", "path") else [value]
    if text in variables:
        return variables[text]
    return [] if text in _IGNORED else [_KNOWN_FOLDERS.get(text, "$()")]
