"""Finds a conversation's transcript, and streams its rows to the host that wrote it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from copilot_git.errors import Invalid, NotFound
from copilot_git.hosts import all_hosts, default_host
from copilot_git.hosts.host import Host
from copilot_git.hosts.turns import Turn, Typed
from copilot_git.markdown.encoding import encoding_of
from copilot_git.reflect.detection.prose import is_machine_turn

# Room for a message with a screenshot in it.
_LONGEST_ROW = 8 * 1024 * 1024


def find_transcript(reference: str | None, folders: list[Path]) -> Path:
    """A path, a session's id, or by default the newest conversation held in one of `folders`."""
    if reference and not re.fullmatch(r"[0-9a-f-]{36}", reference):
        return Path(reference).expanduser()
    hosts = _readable_hosts()
    found = [
        file
        for host in hosts
        for folder in folders
        for file in host.find_transcripts(folder, reference)
    ]
    if not found:
        places = " or ".join(str(host.transcripts_of(folders[0])) for host in hosts)
        raise NotFound(f"no such conversation in {places}; give a transcript's path")
    return max(found, key=lambda file: file.stat().st_mtime)


def read_turns(file: Path, warn: Callable[[str], None]) -> Iterator[Turn]:
    if not file.is_file():
        raise NotFound(f"{file} is not a file; give the path of a transcript (.jsonl)")
    with open(file, "rb") as start:
        codec = encoding_of(start.read(16)).codec
    recognised = False

    def watched(host: Host, rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        nonlocal recognised
        for row in rows:
            recognised = recognised or host.is_transcript_row(row)
            yield row

    with open(file, encoding=codec, errors="replace", newline="\n") as opened:
        rows = _rows(opened, file, warn)
        first = list(islice(rows, 1))
        host = _writer_of(first[0]) if first else default_host()
        for turn in host.read_turns(watched(host, chain(first, rows))):
            if (
                not isinstance(turn, Typed)
                or turn.follows_command
                or not is_machine_turn(turn.text)
            ):
                yield turn
    if not recognised and file.stat().st_size > 4:
        hosts = _readable_hosts()
        titles = ", ".join(each.title for each in hosts)
        places = ", ".join(f"~/{each.user_folder}/{each.transcripts_folder}" for each in hosts)
        raise Invalid(f"{file} is not a transcript of any of {titles}; give one from {places}")


def _readable_hosts() -> list[Host]:
    return [host for host in all_hosts() if host.transcripts_folder]


def _writer_of(first_row: dict[str, Any]) -> Host:
    """The default host's transcripts open with any kind of row, so they are what is left."""
    others = (host for host in _readable_hosts() if host is not default_host())
    return next((host for host in others if host.is_transcript_row(first_row)), default_host())


def _rows(opened: TextIO, file: Path, warn: Callable[[str], None]) -> Iterator[dict[str, Any]]:
    """A last line that is cut off is normal: the host may still be writing it."""
    skipped = 0
    while line := opened.readline(_LONGEST_ROW):
        if len(line) == _LONGEST_ROW and not line.endswith("\n"):
            while (line := opened.readline(_LONGEST_ROW // 8)) and not line.endswith("\n"):
                pass
            skipped += 1
            continue
        try:
            row = json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError):
            skipped += bool(line.strip()) and line.endswith("\n")
            continue
        if isinstance(row, dict):
            yield row
    if skipped:
        warn(f"{file}: lines that are not JSON, or are over 8 MB, were passed over ({skipped})")
