import pytest

from tests.recall.notes import ERROR_LESSON, PERMALINK, note


@pytest.fixture
def known(project):
    """A project with a few lessons, one of which cites `src/links.py`."""
    project.write("src/links.py", "def generate_permalink(title):\n    return title.lower()\n")
    project.write("src/pay.py", "def pay():\n    return 1\n")
    stored = ("memory", "store", "--type", "lesson", "--content", PERMALINK)
    project.permalink = project.json(*stored, "--cite", "src/links.py")["id"]
    note(project, "locked", ERROR_LESSON)
    note(project, "cents", "Prices are stored as whole cents, because floats lose pennies.")
    note(project, "friday", "Nobody deploys on a Friday: the weekend has no one on call.")
    project.commit_all()
    return project
