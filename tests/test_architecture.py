import ast

from tests.projects import CHECKOUT

PACKAGE = CHECKOUT / "copilot_git"
# From the bottom up. A module may import from its own layer and those below.
LAYERS = [
    {"errors", "failures", "files", "bundled", "terminal", "results", "phrasing", "progress"}
    | {"command_lines", "device_names", "links", "user_folders"},
    {"guard", "git", "markdown", "text"},
    {"store"},
    {"search", "enforce", "hosts"},
    {"tasks", "memory", "skills"},
    {"agents", "brief"},
    {"protocol", "reflect", "review", "importers", "install"},
    {"cli", "mcp", "hooks", "api", "__init__", "__main__"},
]


def imports():
    for file in PACKAGE.rglob("*.py"):
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, part, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_point_one_way():
    height = {name: level for level, names in enumerate(LAYERS) for name in names}
    height["__version__"] = 0
    upward = [
        f"{file} imports {name}"
        for file, part, name in imports()
        if name.startswith("copilot_git.") and height[name.split(".")[1]] > height[part]
    ]
    assert upward == []


def test_only_the_command_line_imports_click():
    assert {part for _, part, name in imports() if name.split(".")[0] == "click"} == {"cli"}


def test_nothing_imports_a_module_that_windows_lacks():
    assert not [file for file, _, name in imports() if name.split(".")[0] in ("fcntl", "pwd")]
