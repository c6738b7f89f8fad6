"""What an import did with each row."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Skipped:
    """A row left out on purpose, such as a deleted issue, has the severity `warning`."""

    place: str
    reason: str
    severity: str = "error"


@dataclass(frozen=True)
class Renamed:
    place: str
    id: str
    new_id: str


@dataclass(frozen=True)
class Masked:
    """`line` counts within `field`."""

    place: str
    field: str
    line: int
    rule: str


@dataclass(frozen=True)
class Note:
    place: str
    message: str


@dataclass(frozen=True)
class SourceRead:
    path: str
    format: str


@dataclass
class ImportReport:
    """Each row counts once: as `imported`, as `unchanged` (it was here) or under `skipped`.

    `private` is how many of the imported are private memories.
    """

    dry_run: bool
    sources: list[SourceRead] = field(default_factory=list)
    imported: int = 0
    unchanged: int = 0
    private: int = 0
    by_kind: dict[str, int] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    renamed: list[Renamed] = field(default_factory=list)
    masked: list[Masked] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return any(each.severity == "error" for each in self.skipped)

    def count(self, kind: str) -> None:
        self.imported += 1
        self.by_kind[kind] = self.by_kind.get(kind, 0) + 1
