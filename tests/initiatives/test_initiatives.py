from tests.memory.notes import listed, store


def start(project, name, *options):
    return project.json("initiative", "start", "--name", name, *options)["id"]


def update(project, *options):
    return project.json("initiative", "update", *options)


def full(project, *reference):
    return project.json("initiative", "get", *reference, "--mode", "full")


def test_initiative_is_started_updated_and_completed(project):
    project.tc("initiative", "get", code=2)
    made = start(project, "Webhooks", "--goal", "Lose no event")
    update(project, "--focus", "Retries", "--key-file", "a.py", "--blocked", "Keys")
    update(project, "--next", "Backoff", "--key-file", "b.py", "--blocked", "", "--lesson", "Sort")
    found = full(project)
    assert (found["currentFocus"], found["nextAction"]) == ("Retries", "Backoff")
    assert (found["keyFiles"], found["blocked"], found["lessons"]) == (
        ["a.py", "b.py"],
        [],
        ["Sort"],
    )
    assert "lessons" not in project.json("initiative", "get")
    assert project.json("memory", "list")[0]["initiative"] == made
    done = project.json("initiative", "complete", "--summary", "Shipped")
    assert (done["status"], done["resumeInstructions"]) == ("COMPLETE", "Shipped")
    assert project.json("initiative", "list", "--active") == []
    assert full(project, made)["lessons"] == ["Sort"]


def test_starting_one_archives_only_that_of_this_branch(project):
    on_main = start(project, "Main")
    project.git("switch", "-q", "-c", "feature")
    first, second = start(project, "First"), start(project, "Second")
    active = {each["id"]: each["active"] for each in project.json("initiative", "list")}
    assert active == {on_main: True, first: False, second: True}
    project.git("switch", "-q", "-c", "other")
    assert full(project)["id"] == second


def test_repeated_decision_is_one_memory_and_shows_in_each_initiative(project):
    early = store(project, "Use UTC everywhere", type="decision")
    before = project.read(early["path"])
    initiatives = []
    for name in ("One", "Two"):
        initiatives.append(start(project, name))
        texts = ("use UTC everywhere!", "USE UTC EVERYWHERE", "Log as JSON", "log as json.")
        for _ in range(2):
            update(project, *(part for text in texts for part in ("--decision", text)))
    for initiative in initiatives:
        assert full(project, initiative)["decisions"] == ["Use UTC everywhere", "Log as JSON"]
        assert early["id"] in listed(project, "--initiative", initiative)
    assert len(listed(project)) == 2
    assert len(list((project.root / ".copilot/log").rglob("*.md"))) == 3
    assert project.read(early["path"]) == before
    assert project.json("log") == project.json("search", "remembered") == []
    assert project.json("lint")["problems"] == []


def test_near_duplicate_decision_warns(project):
    start(project, "Tools")
    update(project, "--decision", "Use pnpm")
    assert "is close to" in project.tc("initiative", "update", "--decision", "Do not use pnpm").err


def test_two_clones_update_one_initiative_and_merge_cleanly(project):
    store(project, "Use UTC", type="decision")
    start(project, "Webhooks")
    update(project, "--focus", "Start")
    project.commit_all()
    other = project.clone("other")
    for clone, name in ((project, "ours"), (other, "theirs")):
        options = ("--focus", name, "--key-file", f"{name}.py", "--summary", name)
        update(clone, *options, "--decision", f"Choose {name}", "--decision", "use utc")
        clone.commit_all()
    project.git("pull", "-q", "--no-rebase", other.root)
    found = full(project)
    assert (found["currentFocus"], found["keyFiles"]) == ("theirs", ["ours.py", "theirs.py"])
    assert sorted(found["decisions"]) == ["Choose ours", "Choose theirs", "Use UTC"]
    assert project.json("lint")["problems"] == []
    assert full(project.clone("fresh")) == found
