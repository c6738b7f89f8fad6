"""Ids, and the file names made from them."""

import os
import re
import unicodedata

from copilot_git.portability import is_device_name
from copilot_git.store.kinds import EVENT, Kind

MAX_ID_LENGTH = 128
# The log folder for imported entries that are about no record.
NO_SUBJECT = "_none"

_ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789"
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f\x7f%/\\:*?"<>|]|^\.|[. ]$')
_SLUG_LENGTH = 48


def new_id(kind: Kind) -> str:
    return id_from(kind, os.urandom(16))


def id_from(kind: Kind, entropy: bytes) -> str:
    """Starts with a letter, so that it is never taken for an imported number."""
    number, first = divmod(int.from_bytes(entropy), 26)
    characters = [_ALPHABET[first]]
    for _ in range(5):
        number, index = divmod(number, 36)
        characters.append(_ALPHABET[index])
    return f"{kind.prefix}-{''.join(characters)}"


def key_of(kind: Kind, reference: str) -> str:
    """What all spellings of an id share: `12`, `TASK-12` and `task-12` give `12`."""
    folded = unicodedata.normalize("NFC", reference.strip()).casefold()
    return folded.removeprefix(f"{kind.prefix.lower()}-") or folded


def path_key(kind: Kind, path: str) -> str:
    """The key of a record that is named by its path, such as `api/setup`."""
    return key_of(kind, _path_id(kind, path))


def with_folders(kind: Kind, path: str, record_id: str) -> str:
    """`api/setup` for the id `setup` of `api/setup.md`. An id that is not the file's name stays."""
    whole = _path_id(kind, path)
    return whole if whole.endswith(f"/{record_id}") else record_id


def _path_id(kind: Kind, path: str) -> str:
    return path.removeprefix(f"{kind.path}/").rpartition(".")[0]


def sort_key(record_id: str) -> str:
    """Orders `back-9` before `back-10`."""
    return re.sub(r"\d+", lambda number: number.group().zfill(12), record_id.casefold())


def id_fault(record_id: str) -> str | None:
    if len(record_id.encode(errors="replace")) > MAX_ID_LENGTH:
        return f"is over {MAX_ID_LENGTH} bytes long; shorten it"
    if not record_id.isprintable() or re.search(r"[/\\]|^\.", record_id):
        return "has a slash, a leading dot or a control character; use letters, digits and -"
    return None


def file_name(record_id: str, title: str) -> str:
    plain = unicodedata.normalize("NFKD", title[:200].casefold()).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"[a-z0-9]+", plain.replace("'", "")))
    if len(slug) > _SLUG_LENGTH:
        slug = slug[: _SLUG_LENGTH + 1].rpartition("-")[0] or slug[:_SLUG_LENGTH]
    return f"{file_start(record_id)}{slug or 'untitled'}.md"


def file_start(record_id: str) -> str:
    return _off_devices(f"{_escaped(record_id)}-")


def log_folder(record_id: str) -> str:
    """Where a new log goes."""
    return log_folders(record_id)[0]


def log_folders(record_id: str) -> list[str]:
    """Where a log may be: that of `aux` starts in `%61ux`, but a store may have it in `aux`."""
    name = _escaped(record_id)
    return [f"{EVENT.path}/{each}" for each in dict.fromkeys([_off_devices(name), name])]


def subject_of(event_path: str) -> str:
    """The id of the record that an event is about."""
    folder = event_path.split("/")[2]
    return re.sub(r"%([0-9A-F]{2})", lambda code: chr(int(code[1], 16)), folder)


def _escaped(record_id: str) -> str:
    return _NOT_IN_FILE_NAMES.sub(lambda found: f"%{ord(found.group()):02X}", record_id)


def _off_devices(name: str) -> str:
    """Git for Windows cannot check out a repository with a path such as `aux/`."""
    return f"%{ord(name[0]):02X}{name[1:]}" if is_device_name(name) else name
