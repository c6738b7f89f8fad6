"""What programs may rely on: how it is written down, and which differences break them.

A record maps (owner, aspect, name) to a set of words. In its file,

    tc task claim
      takes: #1=required|text --agent=required|text --json=flag
      ends: conflict=3|error done=0|json

says that the owner `tc task claim` has the aspect `takes`, in which `--agent` has two words.

    takes     Parameters. `#1` is a command's first positional argument, and as a word it is a
              Python parameter's place; one with no place is keyword-only.
    choices   The values that a parameter is limited to.
    has       Names that are offered, and facts about them.
    ends      For each case of the scenario: the exit code and what was printed, the kind of a
              tool's reply, or the exception.
    CASE      The keys and types of that case's answer. `.` is the answer itself, and
              `done.log[]` an item of its `log`.
"""

import dataclasses
import itertools
import shlex
from collections import defaultdict
from pathlib import Path

RECORDS = Path(__file__).with_name("records")
# Their keys are data, such as a language's name, so only the values' types are held.
_MAPS = ("languages", "omitted", "settled")
_SCALARS = {type(None): "null", bool: "boolean", int: "integer", float: "number", str: "string"}
_FIRST = ("takes", "choices", "has", "ends")


def read(path):
    record = {}
    for line in path.read_text("utf-8").splitlines():
        if not line.startswith(" "):
            owner = line
            continue
        aspect, _, entries = line.strip().partition(": ")
        for entry in shlex.split(entries):
            name, _, words = entry.partition("=")
            record[owner, aspect, name] = set(words.split("|")) - {""}
    return record


def write(path, record):
    def order(key):
        owner, aspect, name = key
        return owner, _FIRST.index(aspect) if aspect in _FIRST else len(_FIRST), aspect, name

    lines = []
    for owner, owned in itertools.groupby(sorted(record, key=order), lambda key: key[0]):
        lines.append(owner)
        for aspect, keys in itertools.groupby(owned, lambda key: key[1]):
            entries = (f"{key[2]}={_text(record[key])}".removesuffix("=") for key in keys)
            quoted = (shlex.quote(each) if " " in each else each for each in entries)
            lines.append(f"  {aspect}: {' '.join(quoted)}")
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")


def shape(owner, aspect, values):
    """The record of some answers of one kind. A key that only some have is also `absent`."""
    return {(owner, aspect, "."): _types(values), **_keys(owner, aspect, values)}


def _keys(owner, path, values):
    record = {}
    if items := [item for value in values if _is_list(value) for item in value]:
        record |= _keys(owner, f"{path}[]", items)
    objects = [found for value in values if (found := _members(value)) is not None]
    is_map = path.rpartition(".")[2] in _MAPS
    by_name = defaultdict(list)
    for members in objects:
        for name, value in members.items():
            by_name["*" if is_map else name].append(value)
    for name, found in by_name.items():
        is_optional = len(found) < len(objects) and not is_map
        record[owner, path, name] = _types(found) | ({"absent"} if is_optional else set())
        record |= _keys(owner, f"{path}.{name}", found)
    return record


def _members(value):
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return value._asdict()
    return value if isinstance(value, dict) else None


def _is_list(value):
    return isinstance(value, list | tuple) and _members(value) is None


def _types(values):
    types = {_type(value) for value in values if not _is_list(value)}
    if lists := [value for value in values if _is_list(value)]:
        inner = _types([item for value in lists for item in value])
        types |= {f"[{each}]" for each in inner or [""]}
    return types - {"integer"} if "number" in types else types


def _type(value):
    for kind, word in _SCALARS.items():
        if isinstance(value, kind):
            return word
    if isinstance(value, dict):
        return "object"
    if isinstance(value, Path):
        return "path"
    return "instance"


def breaks(old, new):
    """One line for each difference that could break a program written against `old`."""
    found, owners = [], {owner for owner, _, _ in old}
    for key in sorted(old.keys() | new.keys()):
        owner, aspect, name = key
        before, now = old.get(key), new.get(key)
        if before is None:
            if aspect == "takes" and "required" in now and owner in owners:
                found.append(f"{owner}: takes {name} is new and required")
            elif aspect == "choices" and (owner, "takes", name) in old:
                found.append(f"{owner}: {name} is now limited to {_text(now)}")
        elif now is None:
            if aspect != "choices":
                found.append(f"{owner}: {aspect} {name} is gone")
        elif not _still_holds(aspect, before, now):
            found.append(f"{owner}: {aspect} {name} was {_text(before)}, and is {_text(now)}")
    return found


def _still_holds(aspect, before, now):
    if aspect == "takes":
        return before - {"required"} <= now and "required" not in now - before
    if aspect in ("choices", "has"):
        return before <= now
    if aspect == "ends":
        return before == now
    # A value that was only ever null, or a list that was always empty, had no type to keep.
    if before <= {"null", "absent"}:
        return "absent" not in now - before
    if "[]" in before:
        now = {"[]" if each.startswith("[") else each for each in now}
    if "number" in before:
        now = {"number" if each == "integer" else each for each in now}
    return before - {"null", "absent"} <= now <= before


def extended(old, new):
    """`old` with the additions in `new`, which must not break it."""
    record = new | old
    for key in old.keys() & new.keys():
        if key[1] in _FIRST or old[key] <= {"null", "absent"}:
            record[key] = old[key] | new[key]
        elif "[]" in old[key] and "[]" not in new[key]:
            record[key] = old[key] - {"[]"} | new[key]
    for owner, aspect, name in old:
        # What has become optional must stay so.
        if aspect == "takes" and "required" not in new[owner, aspect, name]:
            record[owner, aspect, name] = record[owner, aspect, name] - {"required"}
    return record


def _text(words):
    return "|".join(sorted(words))
