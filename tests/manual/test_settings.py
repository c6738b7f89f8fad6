"""docs/settings.md names, once, each variable and key that the code reads."""

import re

from tests.projects import CHECKOUT

PAGE = (CHECKOUT / "docs" / "settings.md").read_text("utf-8")
ROWS = "\n".join(line for line in PAGE.split("\n") if line.startswith("|"))
SOURCES = [file.read_text("utf-8") for file in (CHECKOUT / "copilot_git").rglob("*.py")]
# Constants of other programs, the starts of variables' names, files in the git directory, and
# variables that are only set, for git or a library.
NOT_READ = re.compile(
    r"CREATE_NO_WINDOW|DO_NOT_TRUST|TRUST_PARENT|XDG_DATA|XDG_CONFIG|"
    r"ORT_\w+|\w+_(?:HEAD|MSG)|BISECT_LOG|GIT_(?:EDITOR|FLUSH|INDEX_FILE|LITERAL_PATHSPECS|OPTIONAL_LOCKS)"
)


def found(pattern, sources=SOURCES):
    names = {name for source in sources for name in re.findall(pattern, source)}
    assert names, pattern
    return names


def not_named_once(names):
    return sorted(name for name in names if ROWS.count(f"`{name}`") != 1)


def test_each_environment_variable_is_there():
    readers = [each for each in SOURCES if re.search(r"os\.environ|own_setting|own_number", each)]
    names = found(r'"([A-Z]+(?:_[A-Z]+)+)"', readers) | found(r'environ\.get\("(\w+)"')
    assert not_named_once(name for name in names if not NOT_READ.fullmatch(name)) == []


def test_each_key_is_there():
    keys = {".".join(pair) for pair in found(r'section\("(\w+)"\)\.get\("(\w+)"\)')}
    keys |= {f"skills.{key}" for key in found(r'own_(?:setting|number)\(store, [^,]+, "(\w+)"')}
    keys |= found(r'(?:settings|settings\(\w+\))\.text\("(\w+)"\)')
    guard = (CHECKOUT / "copilot_git" / "guard" / "settings.py").read_text("utf-8")
    keys |= {f"guard.{key}" for key in found(r'given\.get\("(\w+)"\)', [guard])}
    assert not_named_once(keys) == []
