import json
import random

from tests.memory.notes import ids, listed, store


def test_a_hyphen_may_be_dropped_but_a_space_may_not(project):
    first = store(project, "Re-run it: it is now here")
    assert store(project, "rerun it it is now here")["id"] == first["id"]
    assert not store(project, "Re-run it: it is nowhere")["duplicate"]


def test_one_lesson_stored_fifty_times_is_one_record(project):
    chance = random.Random(1)
    first = store(project, "Run migrations before the deploy")
    project.commit_all()
    for _ in range(49):
        words = [chance.choice([each, each.upper()]) for each in first["content"].split()]
        text = "".join(word + chance.choice([" ", ", ", "! ", ".  ", " - "]) for word in words)
        again = store(project, text)
        assert (again["id"], again["duplicate"]) == (first["id"], True)
    assert project.git("status", "--porcelain") == ""


def test_parallel_writers_of_one_lesson_make_one_record(project):
    command = ("memory", "store", "--json", "--type", "lesson", "--content")
    writers = [project.start(*command, "Pin the compiler" + "!" * n) for n in range(6)]
    made = [json.loads(writer.communicate()[0]) for writer in writers]
    assert set(ids(made)) == set(listed(project))
    assert sorted(each["duplicate"] for each in made) == [False, *[True] * 5]


def test_repeat_gives_its_tags_and_links_to_the_existing_memory(code):
    old = store(code, "Charge in dollars")["id"]
    first = store(code, "Amounts are cents", "--tag", "money", "--metadata", '{"a": 1}')
    options = ("--tag", "Money", "--tag", "api", "--cite", "src/pay.py", "--supersedes", old)
    again = store(code, "amounts are cents.", *options, "--metadata", '{"a": 2, "b": 3}')
    assert (again["id"], again["content"]) == (first["id"], "Amounts are cents")
    assert (again["tags"], again["supersedes"]) == (["money", "api"], [old])
    assert again["metadata"] == {"a": 1, "b": 3}
    assert again["cites"] == [{"path": "src/pay.py", "state": "current"}]


def test_same_words_under_another_title_or_type_are_another_memory(project):
    store(project, "Works on billing", "--title", "Team North", type="area")
    assert not store(project, "Works on billing", "--title", "Team South", type="area")["duplicate"]
    assert not store(project, "Works on billing", type="context")["duplicate"]


def test_opposite_is_stored_with_its_neighbour_shown(project):
    first = store(project, "Use pnpm")["id"]
    store(project, "Use Redis for sessions")
    made = store(project, "Do not use pnpm")
    assert (made["duplicate"], ids(made["neighbours"])) == (False, [first])
    assert (
        first
        in project.tc("memory", "store", "--type", "lesson", "--content", "Never use pnpm").out
    )


def test_model_finds_a_reworded_neighbour(project, model_installed):
    first = store(project, "Large photos make the upload slow")["id"]
    store(project, "A slow disk can make the compiler crash")
    assert ids(store(project, "Huge pictures make the upload sluggish")["neighbours"]) == [first]


def test_two_decisions_on_one_template_are_not_neighbours(project, model_installed):
    template = (
        "Status: accepted. Context: our production infrastructure runs several services on shared "
        "machines, and the team wants simpler deployments. Decision: {}. Consequences: existing "
        "environments need a migration, and the documentation needs an update. {}."
    )
    proxy = (
        "remove the search proxy, so applications call the cluster through its balancer",
        "Firewall rules must admit clients directly; retries move into each library, alerts too",
    )
    database = (
        "keep a local database beside the configuration server instead of renting one",
        "Nightly backups become our job; upgrades happen by hand, and disks may fill quickly",
    )
    store(project, template.format(*proxy))
    assert store(project, template.format(*database))["neighbours"] == []


def test_damaged_cache_changes_no_answer(project):
    first = store(project, "Pin the compiler")["id"]
    store(project, "Something else")
    (cache,) = (project.root / ".git").rglob("wordings-*")
    cache.write_bytes(cache.read_bytes().replace(b'["', b'["0'))
    assert store(project, "pin the compiler")["id"] == first


def test_review_lists_duplicates_stale_and_orphaned_memories(code):
    assert not any(code.json("memory", "review").values())
    code.write("old.py", "x = 1\n")
    original = store(code, "Pin the compiler")["id"]
    code.write(".copilot/memories/copy.md", "pin the compiler!")
    code.write(".copilot/memories/lost.md", "---\ninitiative: INIT-gone\n---\nLogs rotate daily")
    changed = store(code, "Amounts are cents", "--cite", "src/pay.py")["id"]
    gone = store(code, "Flags default to off", "--cite", "old.py")["id"]
    code.write("src/pay.py", "rewritten\n")
    (code.root / "old.py").unlink()
    review = code.json("memory", "review")
    assert [(each["id"], each["of"]) for each in review["duplicates"]] == [("copy", original)]
    assert ids(review["stale"]) == [gone, changed]
    assert ids(review["orphaned"]) == ["lost", gone]
    assert "src/pay.py changed" in code.tc("memory", "review").out
