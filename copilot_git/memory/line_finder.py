"""Finds cited lines in one version of the code: in their own file, or in one they moved to."""

from collections.abc import Collection, Iterable, Iterator

from copilot_git.memory.citations import Citation, Lines, kin_of
from copilot_git.memory.code_text import CodeText, code_text, lines_in, words_in
from copilot_git.memory.working_files import Files

# git tries each word on each file. Beyond this many, it is quicker to read every file once.
_MOST_WORDS = 50


class LineFinder:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._texts: dict[str, CodeText | None] = {}

    def text(self, path: str) -> CodeText | None:
        if path not in self._texts:
            self._texts[path] = code_text(self._files.read(path))
        return self._texts[path]

    def in_file(self, cited: Citation, path: str) -> Lines | None:
        return lines_in(self.text(path), cited)

    def anywhere(self, lost: Collection[Citation]) -> dict[Citation, tuple[str, Lines]]:
        return self.among(self.candidates(lost), lost)

    def candidates(self, lost: Collection[Citation]) -> list[str]:
        """The files that may hold any of them, from one git process."""
        wanted = _by_word(lost)
        endings = {each for own in wanted.values() for cited in own for each in kin_of(cited.path)}
        words = list(wanted) if len(wanted) <= _MOST_WORDS else [""]
        return self._files.containing(words, sorted(endings)) if wanted else []

    def among(
        self, paths: Iterable[str], lost: Collection[Citation]
    ) -> dict[Citation, tuple[str, Lines]]:
        """Of several files that hold the lines, the first by name."""
        found: dict[Citation, tuple[str, Lines]] = {}
        for cited, path, lines in self.matches(sorted(paths), lost):
            found.setdefault(cited, (path, lines))
        return found

    def matches(
        self, paths: Iterable[str], lost: Collection[Citation]
    ) -> Iterator[tuple[Citation, str, Lines]]:
        wanted = _by_word(lost)
        endings = tuple({each for cited in lost for each in kin_of(cited.path)})
        for path in paths if wanted else ():
            data = self._files.read(path) if path.endswith(endings) else None
            words = words_in(data or b"") & wanted.keys()
            text = code_text(data) if words else None
            for cited in (each for word in words for each in wanted[word]):
                if path.endswith(kin_of(cited.path)) and (lines := lines_in(text, cited)):
                    yield cited, path, lines


def _by_word(cited: Iterable[Citation]) -> dict[str, list[Citation]]:
    found: dict[str, list[Citation]] = {}
    for each in cited:
        if each.word:
            found.setdefault(each.word, []).append(each)
    return found
