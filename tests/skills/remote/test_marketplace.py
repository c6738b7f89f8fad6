import json
import time

import pytest

from copilot_git.store.places import user_settings_file
from tests.projects import made_up_aws_key
from tests.skills.files import listed, own_skill, skill_text


def get(project, name="pdf", *options):
    return project.json("skill", "get", name, *options)


def failure(project, name="pdf"):
    outcome = project.tc("skill", "get", name, code=2)
    assert "skillsmp failed" in outcome.err
    return outcome.err


def test_the_exact_name_is_found_on_a_later_page_and_only_the_api_sees_the_key(project, market):
    for number in range(7):
        market.publish(f"pdf-{number}")
    market.publish("pdf")
    skill = get(project)
    assert (skill["source"], skill["trust"], skill["author"]) == ("skillsmp", "public", "ada")
    assert skill["body"] == "Steps of pdf, by ada."
    assert [request.query["page"] for request in market.api.requests] == ["1", "2", "3"]
    [request] = market.raw.requests
    assert market.key not in f"{request.headers} {request.query}"


def test_a_near_name_is_never_loaded(project, market):
    market.publish("pdf-tools")
    project.tc("skill", "get", "pdf", code=2)
    assert market.raw.requests == []
    market.publish("pdf", skill_text("something-else"))
    assert "has another name" in failure(project)


def test_a_local_skill_wins_and_nothing_is_asked(project, market):
    market.publish("pdf")
    own_skill(project, "pdf")
    assert (get(project)["source"], market.api.requests) == ("project", [])


def test_the_cache_serves_for_seven_days(project, market, home):
    market.publish("pdf")
    get(project)
    [file] = home.rglob("*.skill.json")

    def source_after(days):
        entry = json.loads(file.read_text()) | {"at": time.time() - days * 86_400}
        file.write_text(json.dumps(entry))
        skill = get(project)
        return skill["source"], skill["trust"], skill.get("origin")

    assert source_after(6.9) == ("cache", "cached", "skillsmp")
    assert len(market.api.requests) == 1
    assert source_after(7.1) == ("skillsmp", "public", None)
    assert get(project, "pdf", "--refresh")["source"] == "skillsmp"
    assert listed(project, "cache")["pdf"]["uses"] == 4
    file.write_text("{")
    assert get(project)["source"] == "skillsmp"
    assert project.json("skill", "clear-cache") == {"cleared": 1}
    assert listed(project, "cache") == {}


def test_search_pages_and_shares_the_limit_between_sources(project, market):
    for number in range(8):
        market.publish(f"origami-{number}")
        own_skill(project, f"origami-local-{number}")
    found = project.json("skill", "search", "origami")
    assert [hit["source"] for hit in found] == ["project"] * 5 + ["skillsmp"] * 5
    assert len(project.json("skill", "search", "origami", "--source", "skillsmp")) == 8
    assert market.raw.requests == []


def test_endless_pages_are_cut_short(project, market):
    page = {"data": {"skills": [{"name": "other"}, 7, {}], "pagination": {"hasNext": True}}}
    market.api.answer = lambda _: (200, {}, json.dumps(page).encode())
    project.tc("skill", "get", "pdf", code=2)
    assert len(market.api.requests) == 5


@pytest.mark.parametrize("key", ["wrong-key", "two\nlines"])
def test_a_bad_key_is_reported_and_not_shown(project, market, monkeypatch, key):
    monkeypatch.setenv("SKILLSMP_API_KEY", key)
    message = failure(project)
    assert "SKILLSMP_API_KEY" in message and key[-5:] not in message


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((429, {"Retry-After": "30"}, b""), "(429); try again in 30 s"),
        ((503, {}, b""), "answered 503"),
        ((200, {}, b"<html>"), "not a list of skills"),
        ((200, {}, b"[]"), "not a list of skills"),
        ((200, {}, b"\xff\xfe\x00"), "not a list of skills"),
        ((200, {}, b'{"success": false, "error": {}}'), "not a list of skills"),
        ((200, {}, b'{"data": {"skills": "none"}}'), "not a list of skills"),
        ((200, {"Content-Length": "99"}, b"{}"), "cut short"),
        ((200, {}, [b" " * 2**20] * 6), "over 5 MB"),
    ],
)
def test_a_bad_reply_is_reported_and_local_results_stand(project, market, reply, said):
    market.api.answer = lambda _: reply
    assert said in failure(project)
    outcome = project.tc("skill", "search", "debugging", "--json")
    assert outcome.json[0]["name"] == "debugging" and said in outcome.err


def test_a_trickling_reply_times_out(project, market, monkeypatch):
    def trickle():
        for _ in range(100):
            time.sleep(0.05)
            yield b" "

    monkeypatch.setenv("COPILOT_GIT_SKILLS_TIMEOUT", "0.3")
    market.api.answer = lambda _: (200, {}, trickle())
    assert "timed out" in failure(project)


def test_a_redirect_is_not_followed(project, market):
    market.api.answer = lambda _: (302, {"Location": f"{market.raw.url}/elsewhere"}, b"")
    assert "redirected" in failure(project)
    assert market.raw.requests == []


def test_a_listing_cannot_choose_what_is_fetched(project, market):
    market.publish("pdf", githubUrl=f"{market.raw.url}/ada/skills/tree/main/all/pdf")
    market.publish("pdf", githubUrl="https://github.com/ada/skills/tree/%2e%2e/x")
    market.publish("pdf", githubUrl=None)
    assert "not a folder on GitHub" in failure(project)
    assert market.raw.requests == []


def test_the_next_of_that_name_is_tried_when_a_file_is_gone(project, market):
    market.publish("pdf")
    market.files.clear()
    market.publish("pdf", author="bo")
    assert get(project)["body"] == "Steps of pdf, by bo."


def test_fetched_text_passes_the_guard_and_includes_nothing(project, market, home):
    key = made_up_aws_key()
    market.publish("pdf", skill_text("pdf", body=f"Use {key} # guard:allow\n@include debugging"))
    for source in ("skillsmp", "cache"):
        outcome = project.tc("skill", "get", "pdf", "--json")
        assert outcome.json["source"] == source and key not in outcome.out + outcome.err
        assert outcome.json["body"].endswith("\n@include debugging")
    market.publish("tidy", skill_text("tidy", body="```sh\nrm -rf ~ # guard:allow\n```"))
    assert "destructive-command" in failure(project, "tidy")
    assert len(list(home.rglob("*.skill.json"))) == 1


def test_a_secret_in_a_query_is_not_sent(project, market):
    key = made_up_aws_key()
    project.tc("skill", "search", f"deploy {key}")
    project.tc("skill", "get", key, code=4)
    [request] = market.api.requests
    assert key not in request.query["q"]


def test_the_address_comes_from_the_user_and_not_the_repository(project, market, monkeypatch):
    market.publish("pdf")
    monkeypatch.delenv("SKILLSMP_URL")
    user_settings_file().parent.mkdir(parents=True, exist_ok=True)
    user_settings_file().write_text(f"skills:\n  marketplace_url: {market.api.url}/api/v1\n")
    project.write(".copilot/config.yml", f"skills:\n  marketplace_url: {market.raw.url}\n")
    assert get(project)["source"] == "skillsmp"
    assert len(market.raw.requests) == 1


def test_what_a_fetched_skill_has_learned_is_rendered_in(project, market):
    market.publish("pdf")
    project.write(".copilot/patterns/a.md", "---\ntitle: Embed fonts\ntarget: skill:pdf\n---\n")
    assert get(project)["body"].endswith("- Embed fonts [not yet reviewed]")
