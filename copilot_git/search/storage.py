"""The files of an index: immutable segments, and a manifest that names the current ones.

Every read is checked against a checksum, so nothing here needs to be flushed to disk.
"""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from copilot_git.files import read_checked, with_checksum, write_atomically
from copilot_git.search.segments import Segment
from copilot_git.store.patience import Busy

_MANIFEST = "manifest"
_LOCK = "lock"


class Damaged(Exception):
    """A segment is missing or altered."""


@dataclass
class SegmentFile:
    """A segment as the manifest lists it."""

    name: str
    checksum: int
    documents: int
    weight: int
    deleted: list[int] = field(default_factory=list)


@dataclass
class Manifest:
    """`stamp` is the corpus's stamp when the index last matched it."""

    stamp: str | None = None
    files: list[SegmentFile] = field(default_factory=list)


class Storage:
    """An index's folder. What was written under another `signature` is ignored."""

    def __init__(self, folder: Path, signature: str) -> None:
        self._folder = folder
        self._signature = signature.encode()

    def read_manifest(self) -> Manifest:
        """The manifest, or an empty one if it is missing, damaged or of another signature."""
        body = read_checked(self._folder / _MANIFEST, self._signature)
        if not body:
            return Manifest()
        values = json.loads(body)
        return Manifest(values["stamp"], [SegmentFile(**file) for file in values["files"]])

    def write_manifest(self, manifest: Manifest) -> None:
        data = with_checksum(json.dumps(asdict(manifest)).encode(), self._signature)
        write_atomically(self._folder / _MANIFEST, data, durable=False)

    def read_segment(self, file: SegmentFile) -> Segment:
        try:
            data = (self._folder / file.name).read_bytes()
        except OSError as error:
            raise Damaged(file.name) from error
        if zlib.crc32(data) != file.checksum:
            raise Damaged(file.name)
        return Segment(data, file.deleted)

    def write_segment(self, data: bytes, documents: int, weight: int) -> SegmentFile:
        path = self._folder / f"{os.urandom(8).hex()}.segment"
        path.write_bytes(data)
        return SegmentFile(path.name, zlib.crc32(data), documents, weight)

    def copy_from(self, other: "Storage") -> None:
        """Fills an empty index. The next update drops what does not belong. Hold the lock."""
        if self.read_manifest().files:
            return
        files = other.read_manifest().files
        for file in files:
            with suppress(OSError):
                shutil.copyfile(other._folder / file.name, self._folder / file.name)
        self.write_manifest(Manifest(None, files))

    def remove_unlisted(self) -> None:
        """Delete merged segments and whatever a killed update left. Hold the lock."""
        keep = {_MANIFEST, _LOCK, *(file.name for file in self.read_manifest().files)}
        for path in self._folder.iterdir():
            if path.name not in keep:
                _remove(path)

    @contextmanager
    def lock(self, seconds: float = -1) -> Iterator[None]:
        """Exclude other updates. The system releases the lock if its holder dies."""
        from filelock import FileLock, Timeout

        if self._folder.is_file():
            _remove(self._folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        for name in (_MANIFEST, _LOCK):
            if (self._folder / name).is_dir():
                _remove(self._folder / name)
        try:
            held = FileLock(self._folder / _LOCK).acquire(timeout=seconds)
        except Timeout:
            raise Busy("another tc command is updating the search index; let it finish") from None
        with held:
            yield


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
