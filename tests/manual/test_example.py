import shutil

from copilot_git.store.kinds import KINDS
from copilot_git.store.store import Store
from tests.manual.shell import needs_sh, sh
from tests.projects import CHECKOUT

EXAMPLE = CHECKOUT / ".copilot-example"


def check_example(folder, repo):
    shutil.copytree(folder, repo.root / ".copilot")
    assert repo.json("lint") == {"problems": [], "warnings": []}
    with Store.open(repo.root) as store:
        assert [name for name, kind in KINDS.items() if not list(store.records.select(kind))] == []
    assert "LEARNED PATTERNS" in repo.json("skill", "get", "webhook-delivery")["body"]

    shutil.copytree(CHECKOUT / "docs/example/relay", repo.root, dirs_exist_ok=True)
    cited = [each for memory in repo.json("memory", "list") for each in memory["cites"]]
    assert {each["state"] for each in cited} == {"current"}, "run: make example"
    recalled = repo.json("recall", "--file", "relay/signing.py")
    assert [each["type"] for each in recalled] == ["lesson", "pattern"]
    repo.commit_all()
    repo.write("relay/health.py", "urlopen(url, timeout=None)\n")
    repo.git("add", "relay")
    (finding,) = repo.json("guard", "scan", "--staged", code=4)["findings"]
    assert finding["rule"] == f"learned:{recalled[1]['id']}"


def test_the_example_is_a_clean_store_with_every_kind_of_record(repo):
    check_example(EXAMPLE, repo)


@needs_sh
def test_the_script_still_makes_such_an_example(repo, tmp_path):
    shutil.copytree(CHECKOUT / "docs/example", tmp_path / "docs/example")
    code, shown = sh("sh docs/example/make.sh", tmp_path)
    assert code == 0, shown
    check_example(tmp_path / EXAMPLE.name, repo)


@needs_sh
def test_the_demo_takes_a_lesson_and_a_rule_to_the_next_agent():
    code, shown = sh("sh docs/demo.sh", CHECKOUT)
    assert code == 0, shown
    for step in (
        "Next: Add backoff",
        "Claimed by me",
        "lesson: The bank bans",
        "(lesson) The bank bans",
        "This breaks a rule of the project",
        "relay/backoff.py:1 changed",
        "aws-access-key",
    ):
        _, found, shown = shown.partition(step)
        assert found, step
