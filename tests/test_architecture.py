import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

import pytest

from tests.projects import CHECKOUT

PACKAGE = CHECKOUT / "copilot_git"
MODULES = {
    ".".join(file.relative_to(CHECKOUT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}
# From the bottom up. A module may import from its own layer and those below.
LAYERS = [
    {"errors", "files", "bundled", "terminal", "results", "phrasing", "progress"}
    | {"globs", "pipes", "portability", "user_folders"},
    {"guard", "git", "markdown", "text"},
    {"store"},
    {"search", "enforce", "hosts"},
    {"tasks", "memory", "patterns", "knowledge", "project_map"},
    {"initiatives", "skills"},
    {"agents", "brief", "recall"},
    {"install", "importers", "review", "reflect", "protocol", "orchestration", "statusline"},
    {"cli", "mcp", "hooks", "api", "__init__", "__main__"},
]


def imports():
    """Those inside functions and under TYPE_CHECKING too."""
    for file in MODULES.values():
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, part, f"{node.module}.{alias.name}") for alias in node.names)


def own_imports():
    """The top package is left out: modules take only the version from it."""
    for file, part, name in imports():
        module = name if name in MODULES else name.rpartition(".")[0]
        if module.startswith("copilot_git."):
            yield file, part, module


def assert_no_circle(edges):
    needs = defaultdict(set)
    for importer, imported in edges:
        if importer != imported:
            needs[importer].add(imported)
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        pytest.fail(" is imported by ".join(map(str, error.args[1])))


def test_imports_point_down():
    height = {name: level for level, names in enumerate(LAYERS) for name in names}
    upward = [
        f"{file} imports {module}"
        for file, part, module in own_imports()
        if height[module.split(".")[1]] > height[part]
    ]
    assert upward == []


def test_no_packages_import_each_other():
    assert_no_circle((part, module.split(".")[1]) for _, part, module in own_imports())


def test_no_modules_import_each_other():
    assert_no_circle((file, MODULES[module]) for file, _, module in own_imports())


def test_only_the_command_line_imports_click():
    assert {part for _, part, name in imports() if name.split(".")[0] == "click"} == {"cli"}


def test_nothing_imports_a_module_that_windows_lacks():
    assert not [file for file, _, name in imports() if name.split(".")[0] in ("fcntl", "pwd")]
