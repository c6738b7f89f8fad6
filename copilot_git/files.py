"""The one atomic writer: for new files, for files that others edit too, and for caches."""

import contextlib
import os
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from copilot_git.errors import Conflict

TEMPORARY_SUFFIX = ".copilot-git.tmp"


def write_atomically(
    path: Path, data: bytes, *, durable: bool = True, mode: int | None = None
) -> None:
    """Readers see the old bytes or the new ones, whatever happens to this process."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = write_temporary(path.parent, data, like=path, durable=durable)
    try:
        if mode is not None:
            temporary.chmod(mode)
        rename(temporary, path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    if durable:
        sync_folder(path.parent)


def rewrite(path: Path, before: bytes | None, after: bytes | None) -> None:
    """Changes a file that another program may be editing. None stands for no file.

    Raises Conflict unless the file still holds `before`.
    """

    def refuse(message: str) -> None:
        raise Conflict(message)

    path.parent.mkdir(parents=True, exist_ok=True)
    staged = None if after is None else write_temporary(path.parent, after, like=path)
    try:
        with swapped(path, before, staged, refuse):
            sync_folder(path.parent)
    finally:
        if staged:
            staged.unlink(missing_ok=True)


@contextlib.contextmanager
def swapped(
    path: Path, before: bytes | None, staged: Path | None, report: Callable[[str], None]
) -> Iterator[None]:
    """Renames `staged` to `path`, or deletes `path` for None, if that still holds `before`.

    A program that had already opened the old file goes on writing to it. What it has written by
    the end of the block is rescued, and `report` is told if that needs a person.
    """
    with contextlib.ExitStack() as opened:
        try:
            old = opened.enter_context(open(path, "rb", buffering=0))
        except FileNotFoundError:
            old = None
        if (old.read() if old else None) != before:
            raise changed_meanwhile(path)
        if os.name == "nt":  # It replaces no file that is open, so there is nothing to rescue.
            opened.close()
        if staged:
            rename(staged, path)
        else:
            path.unlink(missing_ok=True)
        try:
            yield
        finally:
            if old and before is not None and not old.closed:
                old.seek(0)
                if (late := old.read()) != before:
                    _rescue(path, before, late, report)


def changed_meanwhile(path: Path | str) -> Conflict:
    return Conflict(f"{path} was changed by something else meanwhile; try again")


def _rescue(path: Path, before: bytes, late: bytes, report: Callable[[str], None]) -> None:
    if late.startswith(before) and path.exists():
        with open(path, "ab") as file:
            file.write(late[len(before) :])
    else:
        kept = path.with_name(f"{path.name}.{os.urandom(2).hex()}.orig")
        write_atomically(kept, late)
        report(f"something else saved {path} at the same moment; its version is in {kept.name}")


def write_checked(path: Path, data: bytes, stamp: bytes = b"") -> None:
    """Saves a cache file with its checksum, if it can: a cache is never worth a failure.

    `stamp` is what the data was made from. `read_checked` must be given the same.
    """
    with contextlib.suppress(OSError):
        write_atomically(path, with_checksum(data, stamp), durable=False)


def with_checksum(data: bytes, stamp: bytes) -> bytes:
    """The content of a file that `read_checked` can read."""
    return _checksum(data, stamp) + b"\n" + data


def read_checked(path: Path, stamp: bytes = b"") -> bytes | None:
    """What `write_checked` saved, or None if the file is missing, damaged or out of date."""
    try:
        checksum, _, data = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    return data if checksum == _checksum(data, stamp) else None


def _checksum(data: bytes, stamp: bytes) -> bytes:
    # Two weak sums of the stamp, since hashlib is slow to import.
    return b"%d %d %d" % (zlib.crc32(stamp), zlib.adler32(stamp), zlib.crc32(data))


def quick_digest(data: bytes) -> str:
    """Two weak sums, since hashlib is slow for a hook to import. It can name a file."""
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def write_temporary(folder: Path, data: bytes, *, like: Path, durable: bool = True) -> Path:
    """A uniquely named file in `folder`, with the permissions of `like` if that exists."""
    temporary = folder / f".{os.urandom(8).hex()}{TEMPORARY_SUFFIX}"
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            os.chmod(temporary, os.stat(like).st_mode & 0o777)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    return temporary


def rename(source: Path, target: Path) -> None:
    # Windows refuses while a reader or a virus scanner has the target open.
    for _ in range(50 if os.name == "nt" else 0):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(0.02)
    return os.replace(source, target)


def sync_folder(folder: Path) -> None:
    """Makes a rename survive a power cut, where the system lets a folder be synced."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
