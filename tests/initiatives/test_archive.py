import pytest


def ids(project, *command):
    return {row["id"] for row in project.json(*command)}


@pytest.fixture
def finished(project):
    """The ids of a completed initiative's records, and of a task from before it."""
    outside = project.task("Webhook audit")
    prd = project.json("prd", "create", "--title", "Earlier plan")["id"]
    adopted = project.task("Planned earlier", "--prd", prd)
    project.tc("initiative", "start", "--name", "Retries")
    project.tc("initiative", "update", "--prd", prd, "--lesson", "Webhook order is random")
    task = project.task("Retry each webhook")
    wp = project.json("wp", "store", "--task", task, "--type", "x", "--title", "Webhook notes")
    project.tc("task", "update", task, "--status", "completed", "--notes", "Webhook done")
    project.tc("initiative", "complete")
    project.commit_all()
    return outside, adopted, task, wp["id"]


def test_archiving_hides_tasks_and_work_products_but_loses_nothing(project, finished):
    outside, adopted, task, wp = finished
    outcome = project.tc("archive", "--json")
    assert (outcome.json["tasks"], outcome.json["work_products"]) == (2, 1)
    assert adopted in outcome.err
    assert project.git("diff", "--name-only") == outcome.json["path"]
    assert ids(project, "task", "list") == ids(project, "task", "list", "--ready") == {outside}
    assert project.json("progress")["totals"] == {"pending": 1}
    assert ids(project, "wp", "list") == set()
    assert ids(project, "task", "list", "--all") == {outside, adopted, task}
    assert ids(project, "wp", "list", "--all") == ids(project, "wp", "list", "--task", task) == {wp}
    assert project.json("task", "get", task)["status"] == "completed"
    assert len(project.json("memory", "list")) == 1


def test_search_leaves_out_what_is_archived_and_keeps_the_lessons(project, finished):
    everything = ids(project, "search", "webhook")
    project.tc("archive")
    assert sorted(hit["kind"] for hit in project.json("search", "webhook")) == ["memory", "task"]
    assert ids(project, "wp", "search", "webhook") == set()
    assert ids(project, "search", "webhook", "--all") == everything


def test_undo_restores_the_lists(project, finished):
    project.tc("archive")
    project.tc("archive", code=2)
    project.tc("archive", "--undo")
    assert len(ids(project, "task", "list")) == 3
    assert project.git("status", "--porcelain") == ""


def test_an_active_initiative_is_not_archived(project):
    initiative = project.json("initiative", "start", "--name", "Going")["id"]
    assert "initiative complete" in project.tc("archive", initiative, code=3).err


def test_the_brief_offers_no_archived_work(project):
    first = project.json("initiative", "start", "--name", "Retries")["id"]
    paused, started = project.task("Halted"), project.task("Begun")
    project.tc("task", "claim", paused, "--agent", "me")
    project.tc("pause", "lunch")
    project.tc("task", "claim", started, "--agent", "me")
    project.tc("initiative", "start", "--name", "Refunds")
    project.tc("archive", first)
    shown = project.tc("resume", "--budget", "1000").out
    assert not [each for each in (paused, started, "lunch") if each in shown]
    project.tc("archive", first, "--undo")
    shown = project.tc("resume", "--budget", "1000").out
    assert paused in shown and started in shown
