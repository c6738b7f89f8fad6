"""Reads one Markdown note, and splits a long one at its headings."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from copilot_git.importers.readers.note_formats import FORMATS, NoteFormat
from copilot_git.importers.readers.pages import split_sound
from copilot_git.markdown import header
from copilot_git.markdown.sections import split_sections
from copilot_git.store.parser import title_from
from copilot_git.store.sources import WorkTree

# Rules are copied from tool to tool, and keep the first one's key.
_GLOB_KEYS = "|".join(sorted({each.globs_key for each in FORMATS if each.globs_key}))
_GLOBS = re.compile(rf"(?m)^(?:{_GLOB_KEYS})[ \t]*:(.*(?:\n(?:[ \t#\]-].*)?$)*)")
_NAMES = ("name", "description")
_INDEX_LINE = re.compile(r"\s*(#.*|[-*] +\[[^\]]*\]\([^)]*\.md\).*)?")


class Note(NamedTuple):
    """`columns` is the frontmatter, less the title and the globs."""

    title: str
    body: str
    columns: dict[str, Any]
    globs: list[str]
    doubts: list[str]

    @property
    def is_index(self) -> bool:
        return all(_INDEX_LINE.fullmatch(line) for line in self.body.split("\n"))


class Part(NamedTuple):
    """`name` is unique in its note."""

    name: str
    title: str
    text: str


def read_note(file: Path, form: NoteFormat) -> Note:
    """Raises Unreadable."""
    page = split_sound(WorkTree(file.parent).read(file.name))
    globs: list[str] = []
    if form.globs_key:
        # The tools accept `*.ts` without quotes, which is not YAML, so these lines are read here.
        lines = page.header.replace(page.newline, "\n")
        globs = [glob for written in _GLOBS.findall(lines) for glob in _globs_in(written)]
        page_header = _GLOBS.sub(lambda found: "\n" * found[0].count("\n"), lines)
    else:
        page_header = page.header
    entries = header.load(page._replace(header=page_header))
    columns: dict[str, Any] = {key: entry.value for key, entry in entries.items()}
    body = page.body.strip("\n")
    title = _take_title(columns, body) or re.sub(r"[-_]+", " ", file.name.lstrip(".").split(".")[0])
    description = columns.get("description")
    if isinstance(description, str) and description.strip() not in body:
        body = f"{columns.pop('description').strip()}\n\n{body}".rstrip()
    doubts = [f"the store cannot exclude files, so {e} is left out" for e in globs if e[0] == "!"]
    return Note(title, body, columns, [each for each in globs if each[0] != "!"], doubts)


def _take_title(columns: dict[str, Any], body: str) -> str:
    if isinstance(columns.get("title"), str) and columns["title"].strip():
        return str(columns.pop("title"))
    sections = split_sections(body)
    top = [each.title for each in sections if each.level == 1]
    # Several top headings are sections of the note, and none of them is its title.
    is_titled = top and sections[1].level == 1 and (len(top) == 1 or not sections[1].body.strip())
    underlined = re.match(r"(\S.*)\n=+[ \t]*\n", body)
    found = (top[0] if is_titled else underlined and underlined[1], *map(columns.get, _NAMES))
    return next((title_from(each) for each in found if each and isinstance(each, str)), "")


def _globs_in(written: str) -> Iterator[str]:
    """From a YAML list, a quoted string or bare text, any of which may hold several."""
    text = re.sub(r"(?m)(^|\s)#.*|^\s*- +|\A\s*[|>][-+]?$", "", written).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    for item in re.findall(r"(?:\{[^{}\n]*\}|[^,\n])+", text):
        glob = item.strip().strip("'\"").strip()
        if glob not in header.NULLS:
            # Editors read `**.py` as any Python file, and git as one in a single folder.
            yield re.sub(r"(?<![^/])\*\*(?=[^/*])", "**/*", glob)


def parts_of(note: Note, longest: int) -> list[Part]:
    """The whole note, or for a long one its sections, each small enough where headings allow."""
    parts, seen, waiting = [], Counter[str](), ""
    for headings, text in _pieces(note.body, (), longest):
        # A heading with nothing below it joins the next section.
        if headings and "\n" not in text.strip():
            waiting += f"{text}\n\n"
            continue
        path = [each for each in headings if title_from(each) != note.title]
        name = " > ".join(path)
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""
        parts.append(Part(name, ": ".join([note.title, *path[-2:]]), waiting + text))
        waiting = ""
    if waiting and parts:
        parts[-1] = parts[-1]._replace(text=f"{parts[-1].text}\n\n{waiting.rstrip()}")
    return parts or [Part("", note.title, note.body)]


def _pieces(
    text: str, headings: tuple[str, ...], longest: int, level: int = 1
) -> Iterator[tuple[tuple[str, ...], str]]:
    if len(text) <= longest or level > 6:
        yield headings, text
        return
    for section in split_sections(text, range(level, level + 1)):
        if section.text:
            below = (*headings, section.title) if section.level else headings
            yield from _pieces(section.text, below, longest, level + 1)
