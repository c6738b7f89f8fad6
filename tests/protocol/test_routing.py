import json
import subprocess
import sys

import pytest

from copilot_git.protocol.routing.keywords import parse_keywords
from copilot_git.protocol.routing.route import route
from tests.projects import CHECKOUT, SHARED_DATA, Project, needs_shared_data

DESIGN = "sd uxd uids ta me"


@pytest.fixture
def anywhere(tmp_path):
    """A folder that is no repository."""
    return Project(tmp_path)


@pytest.mark.parametrize(
    ("text", "flow", "chain", "checkpoints"),
    [
        ("fix login authentication bug", "defect", "qa me qa", "qa me"),
        ("add dark mode to dashboard", "experience", DESIGN, "sd uxd uids"),
        ("gift cards", "experience", DESIGN, "sd uxd uids"),
        ("refactor the auth module", "technical", "ta me", "ta"),
        ("review the architecture", "technical", "ta me", "ta"),
        ("improve the dashboard", "clarification", "", ""),
        ("fix: Authentication not working", "defect", "qa me qa", "qa me"),
        ("add: Dark mode to dashboard", "experience", "me", ""),
        ("refactor: Database connection pool", "technical", "ta me", "ta"),
        ("optimize: API response time", "technical", "ta me", "ta"),
        ("test: Login flow edge cases", "technical", "qa", ""),
        ("doc: API endpoints", "technical", "doc", ""),
        ("deploy: Production environment", "technical", "do", ""),
        ("set up a CI/CD pipeline", "technical", "ta do me", "ta"),
        ("refactor the session store for security", "technical", "ta sec me", "ta"),
        ("Design microservices architecture", "technical", "ta sec do me", "ta"),
        ("fix the XSS in comments", "defect", "qa sec me qa", "qa me"),
        ("docs(api): explain paging and limits", "technical", "doc", ""),
        ("API documentation", "technical", "doc", ""),
        ("write unit tests for the parser", "technical", "qa", ""),
        ("split the parser, with tests and docs", "technical", "ta me qa doc", "ta"),
        ("fix the failing tests", "defect", "qa me qa", "qa me"),
        ("refactor to dependency injection", "technical", "ta me", "ta"),
        ("add a cart, built by @agent-uid", "experience", "sd uxd uids ta uid me", "sd uxd uids"),
    ],
)
def test_flow_chain_and_checkpoints(text, flow, chain, checkpoints):
    routed = route(text)
    assert (routed.flow, routed.chain) == (flow, chain.split())
    assert routed.checkpoints == checkpoints.split()


TRIGGERS = {
    "experience": "add,create,build,feature,new,UI,UX,screen,page,component,dashboard,flow,journey,"
    "visual,layout,redesign",
    "defect": "bug,broken,fix,error,crash,issue,not working,failing,regression,exception,500,404,"
    "timeout",
    "technical": "refactor,optimize,architecture,performance,scale,database,API,backend,migrate,"
    "upgrade,decouple",
    "clarification": "improve,enhance,update,change,modify,better,faster,cleaner",
}


@pytest.mark.parametrize("flow", TRIGGERS)
def test_each_trigger_word_gives_its_flow(flow):
    for word in TRIGGERS[flow].split(","):
        assert {route(text).flow for text in (f"{word} checkout", f"checkout {word}")} == {flow}, (
            word
        )


@pytest.mark.parametrize(
    ("text", "flow"),
    [
        ("improve performance", "technical"),
        ("add an error page", "experience"),
        ("add an alert for when a payment fails", "experience"),
        ("add missing null check", "defect"),
        ("add a cleanup command for unused branches", "experience"),
        ("add a nil check before reading the config", "defect"),
        ("add a shared helper for joining paths", "technical"),
        ("webhook signature support", "experience"),
        ("redesign the database schema", "technical"),
        ("remove extra newline from the output", "defect"),
        ("make the importer work on Windows", "defect"),
        ("warn when the disk is nearly full", "experience"),
        ("export fails on Mondays", "defect"),
        ("when I log in, the avatar covers the menu", "defect"),
        ("it doesn’t save", "defect"),
        ("PAY-12: fix(cart): totals", "defect"),
        ("Could you please extract the tax rules?", "technical"),
        ("prefix the invoice numbers", "experience"),
        ("users can't upload avatars", "defect"),
        ("users can upload avatars", "experience"),
        ("how does billing work?", "clarification"),
        ("does the cart service have enough tests?", "clarification"),
        ("please explain the retry logic", "clarification"),
        ("is the export broken?", "defect"),
        ("is there a way to mute a thread?", "experience"),
        ("the parser is huge, split it", "technical"),
        ("if a payment fails, show a banner", "experience"),
        ("the CLI should print a total", "experience"),
        ("the link in the invite points to localhost", "defect"),
        ("archived rows come back after a reload", "defect"),
        ("update button wipes the form", "defect"),
        ("the import takes ten minutes", "technical"),
        ("add tracing", "technical"),
        ("can you make the cards wider, but only if there is room so it still fits", "experience"),
        ("???", "clarification"),
        ("修复登录错误", "clarification"),
        ("--technical switch the theme", "technical"),
    ],
)
def test_wording_is_read_as_a_whole(text, flow):
    assert route(text).flow == flow


@pytest.mark.parametrize(
    ("flags", "chain", "checkpoints"),
    [
        ("--technical", "ta me", "ta"),
        ("--defect", "qa me qa", "qa me"),
        ("--experience", DESIGN, "sd uxd uids"),
        ("--skip-sd", "uxd uids ta me", "uxd uids"),
        ("--skip-uxd --skip-uids", "sd ta me", "sd"),
        ("--design-only", "sd uxd uids", "sd uxd uids"),
        ("--technical --design-only", "ta", "ta"),
        ("--defect --no-checkpoints", "qa me qa", ""),
    ],
)
def test_flags_work_as_options_and_anywhere_in_the_text(anywhere, flags, chain, checkpoints):
    for arguments in (
        ["improve it", *flags.split()],
        [f"{flags} improve it"],
        [f"improve {flags} it"],
        [f"improve it {flags}"],
    ):
        routed = anywhere.json("route", *arguments)
        assert (routed["chain"], routed["checkpoints"]) == (chain.split(), checkpoints.split())
        assert routed["request"] == "improve it"


def test_verbosity_sets_the_size_of_summaries():
    sizes = [route(f"add a cart {flag}").summary_tokens for flag in ("--minimal", "", "--verbose")]
    assert sizes == [50, 100, 200]


@pytest.mark.parametrize(
    "text",
    ["add a --technical flag", "crash with --verbose", "pass --minimal on", "add `--defect` too"],
)
def test_a_flag_that_the_request_is_about_stays_in_it(text):
    assert (route(text).flags, route(text).request) == ([], text)


def test_a_quoted_request_may_start_with_a_dash(anywhere):
    assert anywhere.json("route", "-v crashes the shell")["request"] == "-v crashes the shell"


def test_a_flag_beats_an_action_keyword():
    assert route("fix: the pool --technical").flow == "technical"


@pytest.mark.parametrize(
    ("text", "agent", "model", "effort"),
    [
        ("eco: Fix the login bug", "qa", "sonnet", "low"),
        ("fast: Refactor authentication module", "ta", "sonnet", "medium"),
        ("max: Design microservices architecture", "ta", "opus", "max"),
        ("opus: Update README typo", "doc", "opus", "low"),
        ("sonnet: Implement feature", "sd", "sonnet", "high"),
        ("haiku: Fix typo", "qa", "haiku", "low"),
        ("eco: fix: login bug", "qa", "sonnet", "low"),
        ("fast: doc: quick API reference", "doc", "sonnet", "medium"),
        ("max: add: complex feature", "me", "sonnet", "max"),
        ("opus: refactor: auth module", "ta", "opus", "high"),
        ("Fix typo", "qa", "haiku", "low"),
        ("add comments to posts", "sd", "sonnet", "high"),
        ("Full rewrite of the billing engine", "ta", "opus", "max"),
        ("ralph: fix typo", "qa", "haiku", "low"),
    ],
)
def test_ecomode_picks_model_and_effort(text, agent, model, effort):
    routed = route(text)
    assert (routed.chain[0], routed.model, routed.effort) == (agent, model, effort)


def test_complexity_weighs_words_files_and_agent():
    assert route("refactor it", files=2).complexity == 0.495
    assert (
        route("refactor 40 files").complexity == route("refactor it", files=11).complexity == 0.63
    )


def test_the_model_cutoffs_can_be_moved(anywhere, monkeypatch):
    monkeypatch.setenv("ECOMODE_THRESHOLD_MEDIUM", "0.5")
    assert (route("refactor it").model, route("refactor it").effort) == ("opus", "high")
    monkeypatch.setenv("ECOMODE_THRESHOLD_LOW", "nan")
    assert "ECOMODE_THRESHOLD_LOW" in anywhere.tc("route", "refactor it", code=4).err


@pytest.mark.parametrize(
    ("message", "modifier", "action", "rest", "errors"),
    [
        ("  ECO: Fix:\nit", "eco", "fix", "it", 0),
        ("fix:", None, "fix", "", 0),
        ("economics: a primer", None, None, "economics: a primer", 0),
        ("please fix: it", None, None, "please fix: it", 0),
        ("max:5 retries", None, None, "max:5 retries", 0),
        ("eco: opus: it", "eco", None, "it", 1),
        ("fix: add: it", None, "fix", "it", 1),
        ("fix: eco: it", None, "fix", "it", 1),
    ],
)
def test_magic_keywords(message, modifier, action, rest, errors):
    parsed = parse_keywords(message)
    assert (*parsed[:3], len(parsed.errors)) == (modifier, action, rest, errors)


def test_the_command_needs_no_repository_and_says_why(anywhere):
    routed = anywhere.json("route", "--file", "-", stdin="login is broken; $(touch x)")
    assert list(routed)[:6] == ["flow", "chain", "checkpoints", "model", "effort", "complexity"]
    assert "'broken'" in routed["reasons"][0]
    assert "--defect" in anywhere.tc("route", "make", "it", "better").out


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ([], 2, "Give TEXT"),
        ([" "], 4, "blank"),
        (["x", "--techincal"], 2, "No such option"),
        (["x --defect", "--technical"], 4, "exclude"),
        (["x", "--with", "nobody"], 4, "not an agent"),
        (["x --design-only --skip-sd --skip-uxd --skip-uids"], 4, "no stage"),
    ],
)
def test_bad_input_is_explained(anywhere, arguments, code, said):
    assert said in anywhere.tc("route", *arguments, code=code).err


def test_routing_imports_neither_the_store_nor_click():
    code = "import sys, copilot_git.protocol.routing.route; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"click", "copilot_git.store", "dataclasses"} & set(loaded)


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        ("fix typo in README", "--quick"),
        ("update the copyright year", "--quick"),
        ("rename tmp_val to total_price", "--quick"),
        ("remove the unused import in cli.py", "--quick"),
        ("add a --verbose flag", "--technical"),
        ("add an endpoint that lists refunds", "--technical"),
        ("add a settings page for the API", None),
        ("add saved searches", None),
        ("let customers add a payment method", None),
        ("suggest a product after a typo", None),
        ("fix the typo and add paging", None),
        ("fix the typo in the oauth scope", None),
        ("fix typos in 40 files", None),
        ("the export hangs", None),
        ("doc: fix a typo", None),
        ("fix typo in README --defect", None),
        ("add a --verbose flag --experience", None),
    ],
)
def test_a_lighter_run_is_suggested_only_where_it_would_do(text, suggestion):
    assert route(text).suggestion == suggestion


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("fix typo in README --quick", ["me"]),
        ("--quick improve the dashboard", ["me"]),
        ("--quick update the docs", ["doc"]),
        ("--quick fix the typo, @agent-cr", ["me", "cr"]),
    ],
)
def test_quick_is_one_agent_and_no_checkpoint(text, chain):
    routed = route(text)
    assert (routed.chain, routed.checkpoints, routed.suggestion) == (chain, [], None)


def test_a_request_about_a_quick_flag_is_not_quick():
    assert route("make --quick skip the cache").flags == []


def share_right(file):
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    return sum(route(row["text"]).flow == row["flow"] for row in rows) / len(rows)


# Regression tests: the cues were tuned on both sets, so neither says what to expect of other text.
def test_routing_does_not_regress_on_everyday_requests():
    assert share_right(CHECKOUT / "tests/protocol/data/requests.jsonl") >= 0.9


@needs_shared_data
def test_routing_does_not_regress_on_commit_titles():
    assert share_right(SHARED_DATA / "routing.jsonl") >= 0.75
