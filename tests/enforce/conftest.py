import pytest


@pytest.fixture
def shop(project):
    """A clean tree with sources, and with build output that git ignores."""
    project.write(".gitignore", "build/\n*.pyc\nlocal.db\n")
    for path in ("src/app.py", "src/cart.py", "docs/guide.md", "build/app.js", "src/app.pyc"):
        project.write(path, f"# {path}\n")
    project.commit_all()
    return project
