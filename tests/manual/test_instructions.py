"""What the manual tells a reader to type works, and prints what the manual shows."""

import contextlib
import re

from tests.manual.shell import needs_sh, sh
from tests.projects import CHECKOUT

RECORD_ID = re.compile(r"(\b[A-Z]+-[a-z][a-z0-9]{5}\b)")
REFUSALS = ("Error:", "copilot-git: nothing was committed")


def blocks(text, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    assert found
    return found


def page(path):
    return (CHECKOUT / path).read_text("utf-8")


def with_real_ids(command, ids):
    return RECORD_ID.sub(lambda shown: ids[shown[0].replace("-", "_")], command)


def pattern_for(shown, ids):
    """`...` is any text. An id that is shown for the first time is captured into a group."""
    parts, named = [], set()
    for number, part in enumerate(RECORD_ID.split(shown)):
        name = part.replace("-", "_")
        if number % 2 == 0:
            parts.append(".*".join(map(re.escape, re.split(r"\.\.\.\n?", part))))
        elif name in ids:
            parts.append(ids[name])
        else:
            parts.append(f"(?P={name})" if name in named else rf"(?P<{name}>[A-Z]+-\w+)")
            named.add(name)
    return re.compile("".join(parts), re.S)


def replay(path, folder):
    """Runs a page's console blocks as one session."""
    session, ids = "".join(blocks(page(path), "console")), {}
    for step in re.split(r"^\$ ", session, flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        if command.startswith("cd "):
            folder /= command.removeprefix("cd ")
            continue
        code, printed = sh(with_real_ids(command, ids), folder)
        match = pattern_for(shown, ids).fullmatch(printed)
        assert match, f"$ {command}\n{printed}"
        assert bool(code) == shown.startswith(REFUSALS), f"$ {command}\n{printed}"
        ids |= match.groupdict()


@needs_sh
def test_the_readme_prints_what_it_shows(repo):
    repo.write("webhooks.py", "def send(event):\n    post(event.url, event.body, sign(event))\n")
    repo.tc("init", "--no-model")
    repo.commit_all()
    repo.git("switch", "-qc", "retries")
    replay("README.md", repo.root)


@needs_sh
def test_the_tutorial_prints_what_it_shows(tmp_path, encoder_installed):
    replay("docs/tutorial.md", tmp_path)


@needs_sh
def test_the_quick_start_leaves_a_committed_store(repo, encoder_installed):
    marked = page("README.md").partition("<!-- quick start -->")[2]
    (script,) = blocks(marked.partition("<!-- /quick start -->")[0], "sh")
    code, printed = sh(script, repo.root)
    assert code == 0, printed
    assert repo.json("task", "list", "--at", "HEAD")
    assert repo.json("memory", "list", "--at", "HEAD")
    assert repo.git("status", "--porcelain", ".copilot") == ""


def test_the_python_examples_run(project, capsys):
    with contextlib.chdir(project.root):
        exec("\n".join(blocks(page("docs/python-api.md"), "python")), {})
    assert "Webhooks arrive out of order" in capsys.readouterr().out
    assert project.json("task", "list", "--at", "HEAD")[0]["status"] == "completed"
