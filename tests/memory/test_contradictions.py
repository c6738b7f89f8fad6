import json

import pytest

from copilot_git.brief.conversations import opening_brief
from copilot_git.memory.memories import store_memory
from copilot_git.memory.review import review_memories
from copilot_git.patterns.comparison import contradicts
from copilot_git.recall.context import context_of
from copilot_git.recall.recall import recall
from copilot_git.review.diff import diff
from copilot_git.store.kinds import MEMORY
from copilot_git.store.patience import Patience
from copilot_git.store.store import Store
from tests.memory.labelled import labelled_pairs
from tests.memory.notes import store
from tests.projects import CHECKOUT, SHARED_DATA, needs_shared_data


def note(project, name, text, header="", folder="memories"):
    project.write(f".copilot/{folder}/{name}.md", f"---\n{header}\n---\n{text}\n")


def reviewed(project, group="contradictions"):
    with Store.open(project.root) as opened:
        return [{each.id, each.of} for each in getattr(review_memories(opened), group)]


def added(project, span=None):
    with Store.open(project.root) as opened:
        return [(each.id, each.other, each.on_base) for each in diff(opened, span).contradictions]


def test_regression_on_the_pairs_that_the_comparison_was_tuned_on():
    share = {
        label: sum(contradicts(*pair) for pair in pairs) / len(pairs)
        for label, pairs in labelled_pairs("development").items()
    }
    assert share["contradicting"] > 0.8
    assert share["compatible"] < 0.1


def test_the_order_of_a_pair_does_not_matter():
    pairs = [pair for group in labelled_pairs("development").values() for pair in group]
    assert [pair for pair in pairs if contradicts(*pair) != contradicts(*reversed(pair))] == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        "not",
        ", and",
        "instead of",
        "moved to",
        "every",
        "9" * 5000,
        "a " * 50_000,
        "不要用 npm",
    ],
    ids=lambda text: text[:12],
)
def test_odd_text_contradicts_nothing(text):
    assert not contradicts(text, text)


@pytest.mark.parametrize(
    "file",
    [
        CHECKOUT / "tests/recall/data/fleet/memories.jsonl",
        pytest.param(SHARED_DATA / "recall/memories.jsonl", marks=needs_shared_data),
    ],
)
def test_regression_on_consistent_stores(project, file):
    """They get next to no flags. Both were at hand when the comparison was tuned."""
    for row in map(json.loads, file.read_text("utf-8").splitlines()):
        note(project, row["id"], row["text"])
    assert len(reviewed(project)) < 3


def test_store_names_the_other_side_and_how_to_supersede(project):
    old = store(project, "Always use npm")
    assert old["contradicts"] == []
    new = store(project, "Never use npm")
    assert new["contradicts"] == [old["id"]]
    assert (reviewed(project), reviewed(project, "duplicates")) == ([{old["id"], new["id"]}], [])
    said = project.tc("memory", "store", "Never use npm", "--type", "lesson").out
    command = f"memory update {new['id']} --supersedes {old['id']}"
    assert command in said
    project.tc(*command.split())
    assert reviewed(project) == []


def test_a_compatible_pair_is_no_longer_flagged(project):
    note(project, "PAT-a", "Always use npm", folder="patterns")
    note(project, "PAT-b", "Never use npm", folder="patterns")
    note(project, "c", "Avoid npm")
    project.tc("memory", "confirm", "PAT-a", "PAT-b", "--compatible")
    assert reviewed(project) == [{"PAT-a", "c"}]
    project.tc("memory", "confirm", "c", "c", "--compatible", code=4)
    project.tc("lint")


def test_no_team_file_names_a_personal_memory(project):
    with Store.open(project.root) as opened:
        mine = store_memory(opened, "Use yarn", type="context", scope="private")
        team = store_memory(opened, "Use pnpm", type="context")
    assert (team.contradicts, added(project)) == ([mine.id], [])
    assert project.json("memory", "confirm", team.id, mine.id, "--compatible")["path"] == mine.path
    assert reviewed(project) == []


@pytest.mark.parametrize(
    ("one", "other", "is_flagged"),
    [
        ("target: agent:qa", "target: agent:me", False),
        ("target: agent:qa", "target: project", True),
        ("target: agent:qa", "target: skill:tests", True),
        ("applies_to: [web/**]", "applies_to: [api/**]", False),
    ],
)
def test_rules_meet_only_where_both_apply(project, one, other, is_flagged):
    note(project, "PAT-a", "Always use mocks", one, "patterns")
    note(project, "PAT-b", "Never use mocks", other, "patterns")
    assert bool(reviewed(project)) == is_flagged


def test_the_brief_and_recall_mark_both_sides(code):
    note(code, "a", "Amounts are stored as cents", "pinned: true\napplies_to: [src/**]")
    note(code, "PAT-b", "Store amounts as dollars. See src/pay.py", folder="patterns")
    code.commit_all()
    with Store.open(code.root) as opened:
        found = recall(opened, files=[str(code.root / "src/pay.py")])
        for text in (opening_brief(opened).text, context_of(found, "About it:")):
            assert "cents [contradicts PAT-b]" in text
            assert "pay.py [contradicts a]" in text


def test_a_hook_that_is_far_behind_leaves_the_mark_out(project):
    note(project, "a", "Always use npm", "pinned: true")
    note(project, "b", "Never use npm")
    project.commit_all()
    with Store.open(project.root) as opened:
        opened.records.digests(MEMORY)
        opened.patience = Patience(files=1)
        assert "Always use npm\n" in opening_brief(opened).text


def test_memories_that_only_open_alike_are_no_duplicates(project):
    opening = "When you deploy the payments service to production, remember to"
    note(project, "a", f"{opening} drain the queue")
    note(project, "b", f"{opening} warn support")
    note(project, "c", f"{opening} drain the queue first")
    note(project, "d", "The staging database is backed up to the vault each night")
    note(project, "e", "The production database is backed up to the vault each night")
    assert reviewed(project, "duplicates") == [{"a", "c"}]


@pytest.fixture
def parted(project):
    """On a branch that says "never", while main has come to say "always"."""
    project.commit_all()
    project.git("branch", "work")
    note(project, "theirs", "Always use npm")
    project.commit_all()
    project.git("switch", "-q", "work")
    note(project, "ours", "Never use npm")
    return project


def test_diff_compares_with_what_the_base_gained(parted):
    assert added(parted) == [("ours", "theirs", True)]
    assert parted.tc("diff", "--check", code=4).out.startswith("Contradictions\n")
    assert parted.tc("diff", "--format", "github").out.startswith("::warning file=.copilot/")
    parted.commit_all()
    assert added(parted, "main...work") == [("ours", "theirs", True)]
    parted.git("merge", "-q", "main", "-m", "Merge")
    assert added(parted) == [("ours", "theirs", False)]


@pytest.mark.parametrize("key", ["supersedes", "compatible_with"])
def test_diff_knows_what_the_branch_settled(parted, key):
    note(parted, "ours", "Never use npm", f"{key}: [theirs]")
    assert added(parted) == []


def test_diff_leaves_out_what_the_base_has_since_replaced(project):
    note(project, "old", "Use npm")
    project.commit_all()
    project.git("branch", "work")
    note(project, "new", "Use pnpm", "supersedes: [old]")
    project.commit_all()
    project.git("switch", "-q", "work")
    note(project, "ours", "Never use npm")
    assert added(project) == []


def test_diff_shows_only_what_the_range_adds(project):
    note(project, "a", "Always use mocks")
    note(project, "b", "Never use mocks")
    note(project, "old", "The port is 80")
    note(project, "new", "The port is 81", "supersedes: [old]")
    project.commit_all()
    note(project, "a", "Always use mocks", "tags: [tests]")
    assert added(project) == []
    note(project, "new", "The port is 81")
    assert [{*each[:2]} for each in added(project)] == [{"old", "new"}]


def decision(title, day, context, decided):
    return (
        f"# {title}\n\nDate: {day}\n\n## Context <!-- optional -->\n\n{context}\n\n"
        f"## Considered Options\n\n### First\n\n* Use npm\n* Never use pnpm\n\n"
        f"## Decision\n\n{decided}\n\n## Links\n\n{'There is more in the wiki. ' * 10}"
    )


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("Always use npm", True),
        ("Money is stored as cents", False),
        (decision("7. Use yarn", "2026-03-01", "Installs are slow.", "See the title."), True),
        (decision("Tools", "2026-03-01", "Installs are slow.", "We will use yarn."), True),
        (decision("Caching", "2026-03-01", "The cache is enabled.", "It is kept small."), False),
        ("# Queues\n\nDate: 2026-03-01\n\n## Context\n\n1.\n\n## Links <!-- optional -->", False),
    ],
)
def test_a_document_contradicts_only_by_its_rules(other, expected):
    pnpm = decision("2. Use pnpm", "2026-01-05", "The cache is off.", "One lock file is enough.")
    assert contradicts(pnpm, other) == expected


def test_a_short_note_with_a_heading_still_states_its_facts():
    assert contradicts("# Limits\nThe timeout is 30 seconds", "The timeout is 10 seconds")
    assert not contradicts("Guide: Testing: ## Testing", "Guide: Memories: ## Memories")


def test_the_sections_of_one_imported_file_do_not_contradict(project):
    sections = {"Read": "The timeout is 5s.", "Write": "The timeout is 30s.", "More": "So. " * 3000}
    text = "".join(f"## {heading}\n{body}\n" for heading, body in sections.items())
    assert project.json("import", project.write("guide.md", text))["imported"] > 2
    assert reviewed(project) == []
