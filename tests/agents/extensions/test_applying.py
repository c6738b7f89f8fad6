import pytest

from tests.knowledge.repositories import MANIFEST, personal, shared
from tests.projects import made_up_aws_key

BASE_TEXT = "You make the smallest change"


def show(project, agent="me", code=0):
    return project.tc("agent", "show", agent, code=code)


def statuses(project):
    listed = project.json("extension", "list", "--all")
    return [(each["source"], each["type"], each["status"]) for each in listed]


def test_a_minimal_manifest_activates_the_files_found_by_name(project, home):
    mine = personal(home)
    mine.extension("sd.override.md", "Follow the Acme method.")
    mine.extension("uxd.extension.md", "## Acme checks\nUse the Acme grid.")
    mine.extension("cco.skills.json", {"skills": ["brand"]})
    mine.skill("brand", "Acme is orange.")
    listed = project.json("extension", "list")
    assert [(each["agent"], each["type"], each["status"]) for each in listed] == [
        ("cco", "skills", "applied"),
        ("sd", "override", "applied"),
        ("uxd", "extension", "applied"),
    ]
    for agent, text in (("sd", "Acme method"), ("uxd", "Acme grid"), ("cco", "Acme is orange")):
        assert text in show(project, agent).out
        assert text in project.tc("agent", "show", agent, "--lean").out


def test_an_override_replaces_the_method_and_skills_but_keeps_the_shared_behaviour(project):
    text = (
        "---\ndescription: Our engineer\nmodel: opus\nhooks: x\nskills: api-design\n---\nPair up."
    )
    shared(project).extension("me.override.md", text)
    found = project.json("agent", "show", "me")
    assert (found["description"], found["model"]) == ("Our engineer", "opus")
    assert found["skills"] == ["api-design"]
    assert found["prompt"].startswith("Pair up.\n\n## Shared Behaviors")
    assert BASE_TEXT not in found["prompt"]
    assert "hooks:" not in project.tc("agent", "show", "me", "--lean").out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_extension_saved_on_windows_is_merged(project, encoding):
    text = "---\r\noverride_sections:\r\n  - Workflow\r\n---\r\n## Workflow\r\nAsk Zoë.\r\n"
    shared(project).extension("me.extension.md", text.encode(encoding))
    out = show(project).out
    assert "## Workflow\nAsk Zoë.\n\n## Core Behaviors" in out
    assert BASE_TEXT in out


def test_the_project_hides_the_global_extension_of_that_agent_only(project, home):
    shared(project).extension("me.extension.md", "Project rule.")
    mine = personal(home)
    mine.extension("me.override.md", "Global rule.")
    mine.extension("qa.override.md", "Global tester.")
    outcome = show(project)
    assert ("Project rule." in outcome.out, "Global rule." in outcome.out) == (True, False)
    assert outcome.err == ""
    assert "Global tester." in show(project, "qa").out
    assert ("global", "override", "inactive") in statuses(project)
    assert len(project.json("extension", "list")) == 2


def test_a_second_file_for_an_agent_in_one_repository_is_named(project):
    ours = shared(project)
    ours.extension("me.extension.md", "Second.")
    ours.extension("me.override.md", "First.")
    assert "me.extension.md is not applied" in show(project).err


def test_a_manifest_that_lists_extensions_activates_only_those(project):
    ours = shared(project, extensions=[{"agent": "me", "type": "override", "file": "./our/me.md"}])
    ours.write("our/me.md", "Declared.")
    ours.extension("qa.override.md", "Draft.")
    assert "Declared." in show(project).out
    outcome = show(project, "qa")
    assert "Draft." not in outcome.out
    assert "lists its extensions, and not this one" in outcome.err


def test_a_broken_project_manifest_falls_back_to_global(project, home):
    ours = shared(project)
    ours.extension("me.override.md", "Project rule.")
    ours.write(MANIFEST, "{")
    personal(home).extension("me.override.md", "Global rule.")
    outcome = show(project)
    assert "Global rule." in outcome.out
    assert f"{MANIFEST}:1:" in outcome.err


@pytest.mark.parametrize(
    "file",
    ["gone.md", "../../private.md", "ABSOLUTE", "link.md", ".claude/local.md", ".git/config"],
)
def test_a_declared_file_that_cannot_be_read_gives_the_base_and_not_global(project, home, file):
    private = project.write("private.md", "confidential")
    declared = {"agent": "me", "type": "override", "fallbackBehavior": "use_base"}
    ours = shared(project, extensions=[declared | {"file": file.replace("ABSOLUTE", str(private))}])
    (ours.root / "link.md").symlink_to(private)
    ours.write(".claude/local.md", "confidential")
    ours.write(".git/config", "confidential")
    personal(home).extension("me.override.md", "Global rule.")
    outcome = show(project)
    assert BASE_TEXT in outcome.out
    assert "using the base me" in outcome.err
    assert "confidential" not in outcome.out + project.tc("extension", "get", "me").out


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("me.override.md", "---\ntype: override\nfallback: shrug\n---\nText", ':3: "fallback"'),
        ("me.override.md", "---\ntype: override\n---\n", ":1: there are no instructions"),
        ("me.override.md", "A\n<<<<<<< a\nb\n=======\nc\n>>>>>>> d\n", ":2: git conflict"),
        ("me.skills.json", '{"skills": [\n{"name": "a",\n"priority": "top"}]}', ':3: "priority"'),
        ("me.skills.json", '{"skill": []}', ':1: "skills" must be a list'),
    ],
)
def test_a_broken_extension_is_reported_with_its_line(project, name, text, fault):
    shared(project).extension(name, text)
    outcome = show(project)
    assert BASE_TEXT in outcome.out
    assert name + fault in outcome.err


@pytest.mark.parametrize("place", ["file", "manifest"])
@pytest.mark.parametrize(
    ("fallback", "code", "said"),
    [("use_base", 0, False), ("use_base_with_warning", 0, True), ("", 0, True), ("fail", 4, True)],
)
def test_a_missing_required_skill_takes_the_fallback(project, place, fallback, code, said):
    ours, header = shared(project), f"---\nrequiredSkills: [ledger]\nfallback: {fallback}\n---\n"
    if place == "manifest":
        declared = {"agent": "me", "type": "override", "file": ".claude/extensions/me.override.md"}
        needs = {"requiredSkills": ["ledger"], "fallbackBehavior": fallback}
        ours.manifest(extensions=[declared | needs])
        header = ""
    ours.extension("me.override.md", f"{header}Keep the books.")
    outcome = show(project, code=code)
    assert (BASE_TEXT in outcome.out, "ledger" in outcome.err) == (code == 0, said)
    assert project.json("extension", "get", "me")["missingSkills"] == ["ledger"]
    assert len(project.json("agent", "list")) == 14

    ours.skill("ledger", "Debits equal credits.")
    outcome = show(project)
    assert "Keep the books." in outcome.out
    assert "Debits equal credits." in outcome.out
    assert outcome.err == ""


def test_injected_skills_are_written_out_or_named_by_priority(project):
    ours = shared(project, skills={"local": [{"name": "house-style", "path": "rules/style.md"}]})
    ours.write("rules/style.md", "Tabs, always.")
    ours.write("rules/money.md", "---\nname: other\n---\nUse integers.")
    ours.skill("rarely", "Rare body.")
    skills = [
        {"name": "house-style", "priority": "required"},
        {"name": "money", "path": "rules/money.md", "whenToUse": "For prices"},
        {"name": "rarely", "priority": "optional", "whenToUse": "At year end"},
        {"name": "remote", "source": "mcp://hub"},
    ]
    ours.extension("me.skills.json", {"extends": "me", "type": "skills", "skills": skills})
    outcome = show(project)
    for text in (BASE_TEXT, "Tabs, always.", "For prices\n\nUse integers.", "tc skill get rarely"):
        assert text in outcome.out
    assert "Rare body." not in outcome.out
    assert "skill remote is not on this machine" in outcome.err


def test_a_remote_skill_is_met_by_its_local_stand_in(project):
    remote = [{"name": "tokens", "source": "mcp://hub", "fallback": "offline/tokens-copy.md"}]
    ours = shared(project, skills={"remote": remote})
    ours.write("offline/tokens-copy.md", "Orange is primary.")
    ours.extension("me.skills.json", {"skills": [{"name": "tokens", "priority": "required"}]})
    assert "Orange is primary." in show(project).out


def test_a_skill_s_path_cannot_leave_the_repository(project):
    project.write("private.md", "confidential")
    outside = {"name": "x", "path": "../../private.md"}
    shared(project, skills={"local": [outside]}).extension("me.skills.json", {"skills": [outside]})
    outcome = show(project)
    assert "confidential" not in outcome.out
    assert "leads outside" in outcome.err


def test_an_extension_includes_documents_but_no_hidden_or_outside_file(project):
    ours = shared(project)
    ours.write("voice.md", "Be plain.")
    ours.write(".drafts/plan.md", "confidential")
    project.write("private.md", "confidential")
    paths = ("../../voice.md", "../../.drafts/plan.md", "private.md")
    ours.extension("me.extension.md", "".join(f"@include {path}\n" for path in paths))
    out = show(project).out
    assert "Be plain." in out
    assert "confidential" not in out


def test_secrets_in_an_extension_are_masked(project):
    key = made_up_aws_key()
    shared(project).extension("me.extension.md", f"Deploy with {key}.")
    for out in (show(project).out, project.tc("extension", "get", "me", "--json").out):
        assert "Deploy with" in out
        assert key not in out


def test_an_override_of_a_new_name_adds_an_agent(project):
    shared(project).extension("legal.override.md", "---\ndescription: Checks terms\n---\nRead it.")
    assert project.json("agent", "list")[-1]["description"] == "Checks terms"
    assert "tc agent start legal --task TASK" in show(project, "legal").out


def test_an_added_agent_that_cannot_be_applied_gives_way_to_the_engineer(project):
    shared(project).extension("legal.override.md", "---\nrequiredSkills: law\n---\nRead it.")
    assert "legal is not available, so me takes its work" in show(project, "legal").err


def test_mistakes_in_a_file_s_name_are_reported(project):
    ours = shared(project)
    ours.extension("mee.extension.md", "Text")
    ours.extension("qa.extention.md", "Text")
    ours.extension("ta.override.md", "---\ntype: extension\n---\nText")
    outcome = project.tc("extension", "list")
    assert "extends mee, which is no agent" in outcome.out
    assert "qa.extention.md is not applied" in outcome.err
    assert "gives its type as extension, but is used as override" in outcome.err


def test_get_gives_the_file_or_says_that_there_is_none(project):
    shared(project).extension("agent-kc.extension.md", "Ask twice.")
    assert project.json("extension", "get", "@agent-KC")["content"] == "Ask twice."
    project.tc("extension", "get", "me", code=2)
