"""The one git runner."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from copilot_git.errors import CopilotError

# An environment in which `[`, `*` and `:` in a path mean themselves.
LITERAL_PATHS = {"GIT_LITERAL_PATHSPECS": "1"}
# Of an object's id, under SHA-1 and under SHA-256.
ID_LENGTHS = (40, 64)


class GitFailed(CopilotError):
    """git exited with an error, which the message quotes."""


def git_bytes(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
    timeout: float | None = None,
) -> bytes:
    """Runs git in `folder` and returns its output; an exit code outside `ok` raises."""
    # Reads of the store need no git process, and should not pay for this import.
    import subprocess

    # Without GIT_OPTIONAL_LOCKS=0 even `git status` rewrites the user's index.
    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", **(env or {})}
    command = next((each for each in arguments if each != "-c" and "=" not in each), "")
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            input=stdin,
            capture_output=True,
            env=environment,
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise GitFailed(f"git {command} had no answer in {timeout} seconds") from None
    except FileNotFoundError:
        missing = "git is not on PATH; install it" if folder.is_dir() else f"{folder} is gone"
        raise CopilotError(missing) from None
    if done.returncode not in ok:
        reason = done.stderr.decode(errors="replace").strip() or f"exit code {done.returncode}"
        raise GitFailed(f"git {command} failed: {reason}")
    return done.stdout


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
    timeout: float | None = None,
) -> str:
    """As `git_bytes`, as text without the final newline."""
    output = git_bytes(folder, *arguments, stdin=stdin, env=env, ok=ok, timeout=timeout)
    return os.fsdecode(output).rstrip("\n")


@contextmanager
def dialogue(
    folder: Path, *arguments: str, env: Mapping[str, str]
) -> Iterator[Callable[[bytes, int], list[bytes]]]:
    """Keeps a `-z --stdin` command running. Yields a way to ask, and to read that many fields."""
    import subprocess

    environment, pipe = {**os.environ, "GIT_FLUSH": "1", **env}, subprocess.PIPE
    with subprocess.Popen(
        ["git", *arguments],
        bufsize=0,
        cwd=folder,
        env=environment,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
    ) as process:

        def ask(question: bytes, fields: int) -> list[bytes]:
            assert process.stdin and process.stdout
            process.stdin.write(question + b"\0")
            answer = b""
            while answer.count(b"\0") < fields:
                if not (more := process.stdout.read(2**16)):
                    raise GitFailed(f"git {arguments[0]} failed; see `git status`")
                answer += more
            return answer.split(b"\0")[:-1]

        yield ask


def nul_split(output: str) -> list[str]:
    """The fields of a `-z` listing."""
    return output.split("\0")[:-1]


def nul_join(fields: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(field) + b"\0" for field in fields)


def read_objects(folder: Path, names: Iterable[str]) -> list[bytes | None]:
    """The content of each object (an id, or `REV:PATH`), or None where there is none."""
    request = b"".join(os.fsencode(name) + b"\n" for name in names)
    output = git_bytes(folder, "cat-file", "--batch", stdin=request) if request else b""
    contents: list[bytes | None] = []
    position = 0
    while position < len(output):
        end = output.index(b"\n", position)
        size = output[position:end].rpartition(b" ")[2]
        position = end + 1
        if size.isdigit():
            contents.append(output[position : position + int(size)])
            position += int(size) + 1
        else:
            contents.append(None)
    return contents


def tree_entries(folder: Path, *arguments: str) -> dict[str, tuple[int, str]]:
    """The mode and the object of each path that `git ls-tree` lists with these arguments."""
    rows = (row.split("\t", 1) for row in nul_split(git(folder, "ls-tree", "-z", *arguments)))
    return {path: (int(about[:6], 8), about.split()[2]) for about, path in rows}


def blob_id_of(data: bytes, length: int) -> str:
    """Without a git process, and so without filters. `length` is one of ID_LENGTHS."""
    import hashlib

    algorithm = "sha1" if length == ID_LENGTHS[0] else "sha256"
    stored = b"blob %d\0%b" % (len(data), data)
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest()


def blob_ids(root: Path, paths: Sequence[str], *, store: bool = False) -> dict[str, str]:
    """The blob of each file. git makes them, since only it runs filters such as git-crypt."""
    request = b"".join(_quoted(path) + b"\n" for path in paths)
    write = ("-w",) if store else ()
    listing = git(root, "hash-object", *write, "--stdin-paths", stdin=request) if paths else ""
    return dict(zip(paths, listing.split(), strict=True))


def _quoted(path: str) -> bytes:
    escaped = os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    return b'"' + escaped.replace(b"\n", b"\\n").replace(b"\r", b"\\r") + b'"'
