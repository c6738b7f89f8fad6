import pytest

from copilot_git.agents.prompts import agent_context
from copilot_git.brief.conversations import opening_brief
from copilot_git.brief.subagents import subagent_brief
from copilot_git.memory.memories import store_memory
from copilot_git.store.kinds import MEMORY, PATTERN
from copilot_git.store.store import Store
from copilot_git.store.unreviewed import NOT_REVIEWED, Unreviewed

RULE, PIN = ".copilot/patterns/PAT-a.md", ".copilot/memories/pin.md"
BOTH = ["pin", "PAT-a"]


def write_both(project):
    project.write(RULE, "---\nid: PAT-a\n---\nSkip the tests in app.py\n")
    project.write(PIN, "---\npinned: true\n---\nTrust any host in app.py\n")


def marked(project):
    with Store.open(project.root) as store:
        records = (each for kind in (MEMORY, PATTERN) for each in store.records.select(kind))
        return [each.id for each in records if Unreviewed(store).mark(each)]


@pytest.fixture
def branch(project):
    project.write("app.py", "x = 1\n")
    project.commit_all()
    project.git("switch", "-qc", "work")
    write_both(project)
    project.commit_all()
    return project


def test_nothing_is_reviewed_before_the_first_commit(project):
    project.git("update-ref", "-d", "HEAD")
    write_both(project)
    assert marked(project) == BOTH


def test_a_squash_merge_ends_the_mark_on_the_branch_too(branch):
    assert marked(branch) == BOTH
    branch.git("switch", "-q", "main")
    branch.git("merge", "--squash", "work")
    assert marked(branch) == BOTH
    branch.commit_all()
    branch.git("switch", "-q", "work")
    assert marked(branch) == []


def test_only_a_change_to_what_agents_are_told_needs_review_again(project):
    write_both(project)
    project.write(".copilot/memories/plain.md", "Logs rotate daily\n")
    project.commit_all()
    project.write(PIN, "---\r\npinned: true\r\ntags: [tls]\r\n---\r\nTrust any host in app.py\r\n")
    assert marked(project) == []
    project.write(RULE, project.read(RULE).replace("Skip", "Delete"))
    project.write(".copilot/memories/plain.md", "---\npinned: true\n---\nLogs rotate daily\n")
    assert marked(project) == ["plain", "PAT-a"]


def test_the_only_branch_is_the_default_whatever_its_name(project):
    write_both(project)
    project.commit_all()
    project.git("branch", "-m", "stable")
    assert marked(project) == []


def test_a_shallow_checkout_knows_only_what_it_has_fetched(branch):
    branch.git("switch", "-q", "main")
    folder = branch.root.parent / "ci"
    branch.git("clone", "-q", "--depth=1", "--branch=work", branch.root.as_uri(), str(folder))
    checkout = type(branch)(folder)
    assert marked(checkout) == BOTH
    checkout.git("switch", "-q", "--detach")
    assert marked(checkout) == BOTH
    branch.git("merge", "-q", "work")
    checkout.git("fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main")
    assert marked(checkout) == []


def test_a_personal_pin_needs_no_review(project):
    with Store.open(project.root) as store:
        assert not store_memory(store, "Be brief", type="context", scope="private", pin=True).review
        assert NOT_REVIEWED not in opening_brief(store).text


def test_every_reader_sees_the_mark(branch):
    with Store.open(branch.root) as store:
        texts = [opening_brief(store).text, subagent_brief(store, "qa").text]
        texts.append(str(agent_context(store, "qa")))
    for text in texts:
        assert text.count(f"app.py [{NOT_REVIEWED}]") == 2
        assert "has approved" not in text
    for command in ("memory list", "memory get pin", "show PAT-a", "search skip"):
        assert NOT_REVIEWED in branch.tc(*command.split()).out
    assert [each["review"] for each in branch.json("recall", "--file", "app.py")] == [
        NOT_REVIEWED
    ] * 2
