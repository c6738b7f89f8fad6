import pytest

from copilot_git import globs
from tests.memory.notes import store


@pytest.mark.parametrize(
    ("glob", "matching", "other"),
    [
        ("migrations/**", "migrations/2/up.sql", "app/migrations/up.sql"),
        ("*.sql", "app/migrations/up.sql", "app/up.sqlite"),
        ("./*.sql", "up.sql", "app/up.sql"),
        ("src/*.py", "src/pay.py", "src/deep/pay.py"),
        ("src/**/*.{ts, tsx}", "src/a/Button.tsx", "src/a/Button.css"),
        ("*.[ch]", "lib/a.h", "lib/a.o"),
        ("app/[id]/**", "app/[id]/page.tsx", "app/list/page.tsx"),
        ("src\\db\\*.py", "src/db/pool.py", "src/pool.py"),
        ("#notes/*", "#notes/a", "notes/a"),
        ("[z-a]*", "[z-a].txt", "b.txt"),
    ],
)
def test_a_glob_matches_as_people_mean_it(glob, matching, other):
    assert globs.matches([glob], matching)
    assert not globs.matches([glob], other)


def cited(memory):
    return [each["path"] for each in memory["cites"]] + memory["appliesTo"]


def test_a_cited_folder_or_glob_never_goes_stale(code):
    made = store(code, "Keep money in cents", "--cite", "src", "--cite", "*.{py,sql}")
    assert "cites:" not in code.read(made["path"])
    code.git("rm", "-qr", "src")
    found = code.json("memory", "get", made["id"])
    assert cited(found) == ["src/**", "*.{py,sql}"]
    assert not found["stale"]


def test_a_glob_is_taken_from_the_current_folder(code):
    arguments = ("memory", "store", "--type", "lesson", "--content", "Use cents", "--cite", "*.py")
    assert cited(code.json(*arguments, cwd="src")) == ["src/**/*.py"]


def test_a_glob_that_matches_nothing_is_stored_with_a_warning(code):
    done = code.tc("memory", "store", "--type", "lesson", "--content", "x", "--cite", "scr/*.py")
    assert "scr/*.py matches no file" in done.err


def test_a_glob_written_among_the_cites_is_read_as_one_and_survives_confirming(code):
    code.write(".copilot/memories/cents.md", "---\ncites: [src/*.py]\n---\nUse cents\n")
    assert cited(code.json("memory", "confirm", "cents")) == ["src/*.py"]


@pytest.mark.parametrize(("path", "count"), [("src/pay.py", 1), ("src", 1), (".copilot", 0)])
def test_the_list_for_a_file_or_folder_heeds_globs(code, path, count):
    store(code, "Keep money in cents", "--cite", "src/*.py")
    assert len(code.json("memory", "list", "--for", path)) == count


def test_updating_the_cites_replaces_globs_too(code):
    made = store(code, "Keep money in cents", "--cite", "src")
    changed = code.json("memory", "update", made["id"], "--cite", "src/pay.py")
    assert cited(changed) == ["src/pay.py"]
