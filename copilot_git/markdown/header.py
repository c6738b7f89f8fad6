"""Parses frontmatter. Every scalar stays text, and each value knows where it stands."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias, cast

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler

from copilot_git.markdown.conflicts import UNRESOLVED
from copilot_git.markdown.encoding import Unreadable
from copilot_git.markdown.page import Page, line_at, split_text

Value: TypeAlias = "str | list[Value] | dict[str, Value] | None"

MAX_DEPTH = 20
NULLS = ("", "~", "null", "Null", "NULL")

_TOO_DEEP = f"the frontmatter nests over {MAX_DEPTH} levels; flatten it"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_KEY_LINE = re.compile(r"(?:(?<=[\r\n])|\A)(\w[\w .-]{0,60}?)[ \t]*:")
_MARKER = re.compile(r"(?:(?<=[\r\n])|\A)(?:<{7}|={7}|>{7})")
# YAML would read "Fix #12" as "Fix", and `tags: #a #b` as nothing. For these keys, what matches
# after an unquoted value belongs to it.
_HASH_WORD = re.compile(r"[ \t]+#[^\s#][^\r\n]*")
_TAG_KEYS = ("tags", "labels")
_TAILS = dict.fromkeys(("title", "description", "focus", "next", "pause_reason"), _HASH_WORD)
_TAILS["name"] = re.compile(r"[ \t]+#\d[^\r\n]*")


class Node(NamedTuple):
    """A value and its span in the header. `style` is "", a quote, |, >, "flow" or "block"."""

    value: Value
    start: int
    end: int
    style: str = ""
    items: tuple["Node", ...] = ()


class Entry(NamedTuple):
    """A top-level key. `source` is its value as written."""

    key: Node
    node: Node
    source: str
    line: int

    @property
    def value(self) -> Value:
        return self.node.value


class _Malformed(Exception):
    """Not valid YAML, though it may be plain text that a person left unquoted."""

    def __init__(self, index: int, cause: str) -> None:
        self.index = index
        self.cause = cause


class _Handler(BaseHandler):
    """Replaces python-frontmatter's defaults, which guess types and hide what they cannot read."""

    FM_BOUNDARY = re.compile("---")

    def __init__(self, first_line: int) -> None:
        super().__init__()
        self.first_line = first_line

    def split(self, text: str) -> tuple[str, str]:
        page = split_text(text)
        return page.header, page.rest

    def load(self, fm: str) -> dict[str, Any]:
        return parse(fm, self.first_line)


def load(page: Page) -> dict[str, Entry]:
    """The frontmatter's entries, for reading; `parse` gives spans exact enough for editing."""
    handler = _Handler(page.header_line)
    entries, _ = frontmatter.parse(f"---\n{page.header.rstrip(' ')}\n---", handler=handler)
    return cast("dict[str, Entry]", entries)


def parse(header: str, first_line: int = 1) -> dict[str, Entry]:
    """The entries of a YAML mapping, in order, by their key as written."""
    return _Parser(header, first_line).entries()


class _Parser:
    def __init__(self, header: str, first_line: int) -> None:
        self.header = header
        self.first_line = first_line

    def entries(self) -> dict[str, Entry]:
        if marker := _MARKER.search(self.header):
            raise self._error(marker.start(), UNRESOLVED)
        try:
            pairs = self._mapping(0, len(self.header))
        except _Malformed:
            pairs = list(self._key_by_key())
        entries: dict[str, Entry] = {}
        line, counted = self.first_line, 0
        for key, node in pairs:
            name = str(key.value)
            if name in entries:
                raise self._error(key.start, f"the key '{name}' appears twice; keep one")
            line += line_at(self.header[counted : key.start], key.start - counted) - 1
            counted = key.start
            if pattern := _TAILS.get(name.lower()):
                node = self._with_tail(node, pattern)
            elif name.lower() in _TAG_KEYS and "#" in self.header:
                node = self._with_hashtags(node)
            entries[name] = Entry(key, node, self.header[node.start : node.end], line)
        return entries

    def _error(self, index: int, cause: str) -> Unreadable:
        return Unreadable(self.first_line + line_at(self.header, index) - 1, cause)

    def _with_hashtags(self, node: Node) -> Node:
        """`#a #b`, `[#a, #b]` and items like `- #a` are the tags a and b."""
        if node.style == "block" and isinstance(node.value, list):
            items = tuple(map(self._with_hashtags, node.items))
            tags: list[Value] = []
            for old, new in zip(node.items, items, strict=True):
                tags += new.value if new is not old and isinstance(new.value, list) else [new.value]
            return Node(tags, node.start, items[-1].end, "block", items)
        whole = self._with_tail(node, _HASH_WORD)
        if node.style or not re.search(r"[\s,[]#", f" {whole.value}"):
            return node
        text = re.split(r"\s+#\s", str(whole.value))[0]
        words = (each.strip(" \t#'\"") for each in re.split(r",|\s#", text.strip("[]")))
        return Node([each for each in words if each], whole.start, whole.start + len(text))

    def _with_tail(self, node: Node, pattern: re.Pattern[str]) -> Node:
        tail = pattern.match(self.header, node.end)
        if not tail or node.style:
            return node
        text = tail.group().rstrip()
        end = node.end + len(text)
        if node.value is None:
            return Node(text.lstrip(), end - len(text.lstrip()), end)
        return Node(f"{node.value}{text}", node.start, end)

    def _key_by_key(self) -> Iterator[tuple[Node, Node]]:
        """Parses each key alone, so that one unquoted value does not sink the rest."""
        keys = list(_KEY_LINE.finditer(self.header))
        starts = [key.start() for key in keys] + [len(self.header)]
        try:
            yield from self._mapping(0, starts[0])
            for key, end in zip(keys, starts[1:], strict=True):
                try:
                    yield from self._mapping(key.start(), end)
                except _Malformed as error:
                    yield Node(key[1], *key.span(1)), self._unquoted(key.end(), end, error)
        except _Malformed as error:
            cause = f"the frontmatter is not valid YAML ({error.cause}); mend this line"
            raise self._error(error.index, cause) from None

    def _unquoted(self, start: int, end: int, error: _Malformed) -> Node:
        first, *lines = re.findall(r"[^\r\n]*(?:\r\n|\n|\r|\Z)", self.header[start:end])
        while lines and (not lines[-1].strip() or lines[-1].startswith("#")):
            lines.pop()
        source = "".join([first, *lines]).strip()
        if not first.strip() or re.match(r"[|>][-+\d]*\s*$", first.strip()):
            raise error
        closer = {"[": "]", "{": "}", '"': '"', "'": "'"}.get(source[0])
        if closer and closer not in source[1:]:
            raise _Malformed(start, f"the {source[0]} is never closed")
        offset = start + len(first)
        for line in lines:
            # Only an indented line that does not look like a key continues the text.
            if line.strip() and (not line[0].isspace() or re.match(r"\s+[a-z_-]+:\s", line)):
                raise _Malformed(offset, "expected `key: value` at the start of the line")
            offset += len(line)
        if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", source):
            raise error
        start += len(first) - len(first.lstrip())
        return Node(re.sub(r"\s*[\r\n]\s*", " ", source), start, start + len(source))

    def _mapping(self, start: int, end: int) -> list[tuple[Node, Node]]:
        # A space for each indenting tab keeps every index in place.
        text = re.sub(r"(?m)^\t+(?=- )", lambda tabs: " " * len(tabs[0]), self.header[start:end])
        events = cast("Iterator[Any]", yaml.parse(text, _LOADER))
        try:
            next(events)
            if isinstance(next(events), yaml.StreamEndEvent):
                return []
            first = next(events)
            if not isinstance(first, yaml.MappingStartEvent):
                raise _Malformed(start + first.start_mark.index, "expected `key: value`")
            pairs, _ = self._pairs(events, start, 1)
            next(events)
            last = next(events)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark
            if "nesting depth" in str(error.problem):  # libyaml looks ahead, and stops first
                raise self._error(start + (mark.index if mark else 0), _TOO_DEEP) from None
            if "expected ':'" in str(error.problem) or not mark or mark.index >= len(text):
                mark = error.context_mark or mark
            raise _Malformed(start + (mark.index if mark else 0), str(error.problem)) from None
        except yaml.YAMLError:
            control = re.search(r"[^\t\r\n -~\x85\xa0-\ufffd\U00010000-\U0010ffff]", text)
            index = start + (control.start() if control else 0)
            raise _Malformed(index, "a control character") from None
        if not isinstance(last, yaml.StreamEndEvent):
            raise _Malformed(start + last.start_mark.index, "a second document")
        return pairs

    def _pairs(
        self, events: Iterator[Any], offset: int, depth: int
    ) -> tuple[list[tuple[Node, Node]], Any]:
        pairs = []
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            key = self._node(event, events, offset, depth)
            if not isinstance(event, yaml.ScalarEvent):
                raise _Malformed(key.start, "a key must be text")
            key = key._replace(value=event.value)
            pairs.append((key, self._node(next(events), events, offset, depth)))
        return pairs, event

    def _node(self, event: Any, events: Iterator[Any], offset: int, depth: int) -> Node:
        start = offset + event.start_mark.index
        if event.anchor:
            if re.match(r"\*[\w-]+[ \t]+[^\s#]", self.header[start : start + 200]):
                raise _Malformed(start, "an unquoted *")
            raise self._error(
                start, "YAML anchors and aliases (& and *) are not read; quote or repeat the value"
            )
        if event.tag and not event.tag.startswith("tag:yaml.org"):
            raise _Malformed(start, "an unquoted !")
        if isinstance(event, yaml.ScalarEvent):
            return self._scalar(event, offset)
        if depth >= MAX_DEPTH:
            raise self._error(start, _TOO_DEEP)
        value: Value
        if isinstance(event, yaml.MappingStartEvent):
            pairs, closing = self._pairs(events, offset, depth + 1)
            value, items = self._as_dict(pairs), [node for _, node in pairs]
        else:
            items = []
            while not isinstance(closing := next(events), yaml.SequenceEndEvent):
                items.append(self._node(closing, events, offset, depth + 1))
            value = [item.value for item in items]
        if event.flow_style:
            return Node(value, start, offset + closing.end_mark.index, "flow", tuple(items))
        return Node(value, start, items[-1].end, "block", tuple(items))

    def _scalar(self, event: Any, offset: int) -> Node:
        start, end = offset + event.start_mark.index, offset + event.end_mark.index
        style = event.style or ""
        if style in ("|", ">"):
            # The blank lines after a block belong to the layout, not to the value.
            end = start + len(self.header[start:end].rstrip())
        return Node(None if not style and event.value in NULLS else event.value, start, end, style)

    def _as_dict(self, pairs: list[tuple[Node, Node]]) -> dict[str, Value]:
        mapping: dict[str, Value] = {}
        for key, node in pairs:
            if key.value in mapping:
                raise self._error(key.start, f"the key '{key.value}' appears twice; keep one")
            mapping[str(key.value)] = node.value
        return mapping
