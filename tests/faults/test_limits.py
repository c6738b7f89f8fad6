import pytest

resource = pytest.importorskip("resource")

MEMORY_CAP = 400 * 2**20
ALIASES = "a: &a [x, x]\n" + "".join(
    f"{new}: &{new} [*{old}, *{old}]\n"
    for old, new in zip("abcdefghijk", "bcdefghijkl", strict=True)
)


def capped(project, *arguments, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    process = project.start(*arguments, preexec_fn=cap, **options)
    return process.communicate()[1], process.returncode


def huge(project, path):
    """Ten times the cap, but sparse, so that it takes no disk."""
    file = project.write(path, "---\ntitle: Huge\n---\n")
    with file.open("ab") as opened:
        opened.truncate(10 * MEMORY_CAP)
    return file


def test_text_over_the_limit_is_refused_without_being_read_whole(project):
    file = huge(project, "../huge.md")
    with file.open("rb") as stdin:
        for source in (file, "-"):
            error, code = capped(
                project, "prd", "create", "--title", "a", "--file", source, stdin=stdin
            )
            assert (code, "10 MB" in error) == (4, True)


def test_an_oversized_import_is_refused_and_writes_nothing(project):
    error, code = capped(project, "import", huge(project, "../huge.jsonl"))
    assert (code, "is not text" in error) == (4, True)
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("command", ["task get huge", "commit"])
def test_a_record_over_the_limit_is_refused_without_being_read_whole(project, command):
    huge(project, ".copilot/tasks/huge.md")
    error, code = capped(project, *command.split())
    assert (code, "10 MB" in error) == (4, True)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("a: " + "x" * 5_000_000, "256 KB"),
        ("a: " + "[" * 100_000 + "]" * 100_000, "20 levels"),
        ("".join(" " * depth + "a:\n" for depth in range(600)), "20 levels"),
        (ALIASES, "aliases"),
    ],
    ids=["size", "brackets", "indents", "aliases"],
)
def test_frontmatter_over_a_limit_is_refused(project, header, cause):
    project.write(".copilot/tasks/odd.md", f"---\n{header}\n---\n")
    error, code = capped(project, "task", "get", "odd")
    assert (code, cause in error) == (4, True)
