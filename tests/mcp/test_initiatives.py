import pytest

PROGRESS = {
    "decisions": ["Keep the old URLs"],
    "lessons": ["Redirects are cached"],
    "completed": ["Inventory"],
    "keyFiles": ["routes.py"],
    "status": "BLOCKED",
    "currentFocus": "The blog",
    "nextAction": "Map the tags",
    "inProgress": ["Blog"],
    "blocked": ["DNS"],
    "resumeInstructions": "Start with the archive",
}


@pytest.fixture
def started(server):
    server.call("initiative_start", name="New site", goal="Move every page")
    return server.json("initiative_update", **PROGRESS)


def test_an_update_returns_what_the_command_line_shows(started, project):
    assert started.items() >= PROGRESS.items()
    del started["recalled"]
    assert started == project.json("initiative", "get", "--mode", "full")


def test_some_lists_grow_and_the_others_are_replaced(server, started):
    changed = server.json(
        "initiative_update", completed=["Blog"], keyFiles=["routes.py"], clear=["blocked"]
    )
    assert changed["completed"] == ["Inventory", "Blog"]
    assert (changed["keyFiles"], changed["blocked"]) == (["routes.py"], [])
    assert changed["inProgress"] == ["Blog"]


def test_a_decision_may_be_an_object(server, started):
    given = {"decision": "No tag pages", "rationale": "nobody visits them"}
    changed = server.json("initiative_update", decisions=[given])
    assert changed["decisions"][-1] == "No tag pages\n\nRationale: nobody visits them"


def test_a_prd_that_is_not_here_costs_none_of_the_update(server, project, started):
    prd = project.json("prd", "create", "--title", "Site")["id"]
    answer = server.call("initiative_update", activePrdIds=[prd[4:8], 7], nextAction="Go on")
    assert set(answer.json["activePrdIds"]) == {prd, "7"}
    assert (answer.json["nextAction"], answer.json["taskCopilotLinked"]) == ("Go on", True)
    assert "is not here" in answer.notes


def test_both_modes_show_focus_and_next_action_as_data(server, started):
    lean, full = (server.call("initiative_get", **mode).text for mode in ({}, {"mode": "full"}))
    for text in (lean, full):
        assert text.startswith("<recalled>")
        assert all(part in text for part in ("New site", "BLOCKED", "The blog", "Map the tags"))
    assert "Keep the old URLs" in full
    assert "Keep the old URLs" not in lean


def test_completing_archives_it(server, started):
    text = server.call("initiative_complete", summary="All moved").text
    assert all(part in text for part in ("completed and archived", "COMPLETE", "All moved"))
    assert server.json("health_check")["initiativeActive"] is False


def test_starting_another_says_that_the_first_is_archived(server, started):
    answer = server.call("initiative_start", name="New shop")
    assert (answer.json["name"], answer.json["status"]) == ("New shop", "IN PROGRESS")
    assert started["id"] in answer.notes


@pytest.mark.parametrize("verb", ["get", "update", "complete", "slim"])
def test_without_an_initiative_the_error_says_how_to_start_one(server, verb):
    assert "No active initiative; start one" in server.error(f"initiative_{verb}")


def test_slimming_moves_the_progress_of_every_branch_into_a_memory(server, project, started):
    project.git("switch", "-q", "-c", "blog")
    server.call("initiative_update", completed=["Feeds"])
    slimmed = server.json("initiative_slim")
    assert (slimmed["initiativeId"], slimmed["archived"]) == (started["id"], True)
    assert {"completed", "inProgress", "blocked"} < set(slimmed["removedFields"])
    assert slimmed["afterSize"] < slimmed["beforeSize"]
    archive = project.read(slimmed["archivePath"])
    assert all(part in archive for part in ("Inventory", "Feeds", "DNS", "Start with the archive"))
    after = server.json("initiative_update")
    assert after["completed"] == after["blocked"] == after["inProgress"] == []
    assert "resumeInstructions" not in after
    assert all(after[key] == PROGRESS[key] for key in ("decisions", "lessons", "keyFiles"))
    again = server.json("initiative_slim")
    assert (again["removedFields"], again["archived"]) == ([], False)


def test_slimming_without_an_archive_writes_no_memory(server, started):
    assert "archivePath" not in server.json("initiative_slim", archiveDetails=False)
    assert server.json("memory_list", type="initiative") == []


def test_the_resources_are_the_briefs(server, project, started):
    project.task("Move the blog")
    listed = server.portal.call(server.client.list_resources).resources
    initiative, context = (server.resource(each.uri) for each in listed)
    assert [each.uri for each in listed] == [
        "memory://initiative/current",
        "memory://context/project",
    ]
    assert "Redirects are cached" in initiative
    assert "Move the blog" in context


def test_the_resources_can_be_read_in_an_empty_store(server):
    for uri in ("memory://initiative/current", "memory://context/project"):
        assert "No active initiative" in server.resource(uri)
