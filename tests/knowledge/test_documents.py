import pytest

from tests.knowledge.repositories import MANIFEST, Knowledge, personal, shared
from tests.projects import made_up_aws_key

REFUNDS = "# Billing\n\n## Invoices\nSent monthly.\n\n## Refunds\nAllowed for thirty days.\n"


def found(project, *arguments):
    hits = project.json("knowledge", "search", *arguments)
    return [f"{hit['source']}:{hit['path']}" for hit in hits]


def test_get_prefers_the_project_and_falls_back_to_global(project, home):
    shared(project).write("voice.md", "Ours\n")
    mine = personal(home)
    mine.write("voice.md", "Mine\n")
    mine.write("legal/terms.md", "Terms\r\n".encode("utf-16"))
    assert project.tc("knowledge", "get", "voice.md").out == "Ours\n"
    assert project.tc("knowledge", "get", "voice", "--source", "global").out == "Mine\n"
    expected = {"source": "global", "path": "legal/terms.md", "content": "Terms\n"}
    assert project.json("knowledge", "get", "legal\\terms.md") == expected


@pytest.mark.parametrize("path", ["nothing.md", "", ".", "legal", "legal/", "x" * 5000])
def test_get_of_what_is_no_file_is_not_found(project, path):
    shared(project).write("legal/terms.md", "Terms")
    assert "tc knowledge search" in project.tc("knowledge", "get", path, code=2).err


@pytest.fixture
def with_private_files(project, home, tmp_path):
    mine = personal(home)
    outside = home / ".claude/knowledge-private/pay.md"
    outside.parent.mkdir()
    outside.write_text("confidential")
    for name in (".git/config", ".env", ".drafts/plan.md", ".claude/notes.md", "credentials.json"):
        mine.write(name, "confidential")
    (mine.root / "link.md").symlink_to(outside)
    (mine.root / "folder").symlink_to(outside.parent)
    (mine.root / "inner.md").symlink_to(mine.root / ".git/config")
    (mine.root / "loop.md").symlink_to("loop.md")
    return outside


@pytest.mark.parametrize(
    "path",
    [
        *("../knowledge-private/pay.md", "a/../../knowledge-private/pay.md", "..\\pay.md"),
        *("OUTSIDE", "C:\\pay.md", "//server/share/pay.md", "link.md", "link", "folder/pay.md"),
        *(".git/config", "inner.md", ".env", ".drafts/plan.md", ".claude/notes.md"),
        *("credentials.json", "a\0b"),
    ],
)
def test_get_cannot_leave_the_repository_or_read_hidden_files(project, with_private_files, path):
    outcome = project.tc(
        "knowledge", "get", path.replace("OUTSIDE", str(with_private_files)), code=4
    )
    assert "confidential" not in outcome.out + outcome.err


def test_search_sees_none_of_those_files(project, with_private_files):
    assert found(project, "confidential") == []


def test_secrets_are_masked_in_all_that_is_recalled(project):
    key = made_up_aws_key()
    shared(project).write("deploy.md", f"# Deploy {key}\nThe deploy key is {key}.\n")
    for arguments in (("get", "deploy.md"), ("search", "deploy", "--include-content")):
        out = project.tc("knowledge", *arguments, "--json").out
        assert "The deploy key is" in out
        assert key not in out
    assert found(project, key) == []


def test_a_hit_names_the_section_that_matched(project):
    shared(project).write("money/billing.md", REFUNDS + "```\n# refund for thirty days\n```\n")
    [hit] = project.json("knowledge", "search", "how many days for a refund")
    assert (hit["name"], hit["section"], hit["path"]) == ("Billing", "Refunds", "money/billing.md")
    assert "thirty [days]" in hit["snippet"]
    assert "content" not in hit


def test_the_project_comes_first_unless_the_global_answer_is_far_better(project, home):
    shared(project).write("billing.md", REFUNDS)
    mine = personal(home)
    mine.write("billing.md", REFUNDS)
    mine.write("disputes.md", "# Chargeback disputes\nA chargeback dispute beats a refund.")
    assert found(project, "monthly invoices") == ["project:billing.md", "global:billing.md"]
    assert found(project, "chargeback dispute refund", "--limit", "1") == ["global:disputes.md"]
    assert found(project, "invoices", "--source", "global") == ["global:billing.md"]


def test_a_file_name_may_hold_any_script_or_space(project):
    name = "規約\u3000new\u00a0terms.md"
    shared(project).write(name, "walrus")
    assert found(project, "walrus") == [f"project:{name}"]
    assert project.tc("knowledge", "get", name).out == "walrus\n"


def test_search_keeps_to_a_directory(project):
    ours = shared(project)
    for folder in ("money/old", "moneybox"):
        ours.write(f"{folder}/billing.md", REFUNDS)
    assert found(project, "refund", "--directory", "money/") == ["project:money/old/billing.md"]
    project.tc("knowledge", "search", "refund", "--directory", "..", code=4)


def test_search_follows_edits_and_writes_nothing_in_the_work_tree(project):
    ours = shared(project)
    ours.write("a.md", "walrus")
    assert found(project, "walrus") == ["project:a.md"]
    ours.write("a.md", "badger")
    project.commit_all()
    assert (found(project, "walrus"), found(project, "badger")) == ([], ["project:a.md"])
    assert project.git("status", "--porcelain", "--ignored") == ""
    (ours.root / "a.md").unlink()
    assert found(project, "badger") == []


def test_a_bad_file_or_manifest_does_not_hide_the_other_documents(project):
    ours = shared(project)
    ours.write(MANIFEST, "{")
    ours.write("binary.md", b"\x89PNG\xff\xfe\xfd\xfc\0")
    ours.write("ruled.md", "---\nwalrus care, never closed")
    ours.write("titled.md", "---\ntitle: Zoo\ntags: [walrus]\n---\nFeeding times")
    outcome = project.tc("knowledge", "search", "walrus", "--json")
    assert sorted(hit["name"] for hit in outcome.json) == ["Zoo", "ruled"]
    assert "binary.md:1:" in outcome.err
    project.tc("knowledge", "get", "binary.md", code=4)


def test_a_whole_project_as_repository_leaves_out_what_git_ignores(project):
    Knowledge(project.root)
    project.write(".gitignore", "build/\n")
    for path in ("guide.md", "build/guide.md", ".copilot/memories/guide.md"):
        project.write(path, "walrus")
    assert found(project, "walrus") == ["project:guide.md"]


def test_search_without_a_repository_is_empty_and_says_why(project):
    outcome = project.tc("knowledge", "search", "anything", "--json")
    assert outcome.json == []
    assert "tc knowledge init" in outcome.err


def test_with_the_model_a_document_is_found_by_meaning(project, model_installed):
    ours = shared(project)
    ours.write("a.md", "# Vacation\nStaff get 25 days of paid leave and holidays each year.")
    ours.write("b.md", "# Databases\nWe run PostgreSQL with two replicas.")
    assert found(project, "employee holiday allowance")[0] == "project:a.md"
    assert found(project, "sql server replication")[0] == "project:b.md"
