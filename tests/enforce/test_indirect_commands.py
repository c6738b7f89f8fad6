"""Commands in local scripts, outside the project and through MCP tools. None is run."""

import json
import re
from pathlib import Path

import pytest

from copilot_git.guard.shell import Site, destructive_commands
from copilot_git.hooks.before_tool import answer
from copilot_git.hosts.events import Event
from copilot_git.hosts.tools import with_tool

HOSTS = Path(__file__).parents[2] / "hooks/hosts"
SITE = Site(folder="/home/bo/work/shop/api", root="/home/bo/work/shop", home="/home/bo")


def asked(project, tool="Bash", **given):
    return answer(with_tool(Event("PreToolUse", project.root), tool, given))


def test_a_new_script_is_judged_however_it_is_run(shop):
    shop.write("ops/wipe.sh", "#!/bin/sh\nterraform destroy\n")
    shop.write("ops/outer.sh", "sh ops/outer.sh\n./ops/wipe.sh\n")
    shop.write("ops/remove.sh", 'rm -rf "$1"\n')
    shop.write("ops/show.sh", "cat .env\n")
    shop.write("ops/wipe.py", "import shutil\nshutil.rmtree('.git')\n")
    shop.write("ops/wipe", "#!/usr/bin/env python3\nimport shutil\nshutil.rmtree('.git')\n")
    shop.write("ops/wipe.js", "require('fs').rmSync('.git', {recursive: true})\n")
    shop.write("ops/wipe.ps1", "Remove-Item -Recurse .\\.git\r\n")
    shop.write("ops/wipe.sql", "DROP TABLE orders;\n")
    refused = [
        *("bash ops/wipe.sh", "sudo sh -e ./ops/wipe.sh", "cd ops && ./wipe.sh", ". ops/wipe.sh"),
        *("A=1 timeout 5 ops/wipe.sh", f"bash '{shop.root.as_posix()}/ops/wipe.sh'", "ops/wipe"),
        *("bash ops/outer.sh", "sh ops/remove.sh ~", "sh ops/show.sh", "node ops/wipe.js"),
        *("uv run python3 ops/wipe.py", "uv run ops/wipe.py", "pwsh -File ops/wipe.ps1"),
        *("psql -f ops/wipe.sql", "mysql shop < ops/wipe.sql", "cat ops/wipe.sql | sqlite3 a.db"),
        *("bash < ops/wipe.sh", "cat ops/wipe.sh | sh"),
    ]
    passed = [
        *("cat ops/wipe.sh", "bash -n ops/wipe.sh", "chmod +x ops/wipe.sh", "sh ops/missing.sh"),
        *("sh ops/remove.sh build", "wc ops/wipe.sql", "shellcheck ops/wipe.sh", "sh ops"),
    ]
    assert [each for each in refused if not asked(shop, command=each).denial] == []
    assert [each for each in passed if asked(shop, command=each).denial] == []
    assert "A command in ops/wipe.sh" in asked(shop, command="sh ops/outer.sh").denial


def test_a_committed_script_is_refused_only_for_the_worst(shop):
    shop.write("test.sh", "docker compose down -v\n")
    shop.write("worst.sh", "rm -rf ~\n")
    shop.commit_all()
    assert not asked(shop, command="./test.sh").denial
    assert "worst.sh:1" in asked(shop, command="./worst.sh").denial
    shop.write("test.sh", "docker compose down -v\nterraform destroy\n")
    assert asked(shop, command="./test.sh").denial


def test_what_a_script_deletes_is_saved_first(shop):
    shop.write("src/new.py", "work\n")
    shop.write("tidy.sh", "rm -r src\n")
    assert "tc guard undo" in asked(shop, command="sh tidy.sh").context


@pytest.mark.parametrize(
    ("path", "is_refused"),
    [
        *((path, True) for path in ("../../blog", "~/work/blog/src", "/srv/shop/uploads")),
        *((path, False) for path in ("../web", "/home/bo/work/shop/docs", "/tmp/a", "$DIR/a")),
        *((path, False) for path in ("~/.cache/pip", "../../blog/dist", "~/.npm/_npx")),
    ],
)
def test_a_folder_outside_the_project_is_kept_unless_it_is_made_again(path, is_refused):
    assert bool(destructive_commands(f"rm -rf {path}", site=SITE)) == is_refused


def test_a_container_has_its_own_folders():
    assert not destructive_commands("docker exec web rm -rf /app/static", site=SITE)


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("mcp__postgres__query", {"sql": "DROP TABLE orders"}),
        ("mcp__supabase__execute_sql", {"query": "-- it's late\ndelete from orders"}),
        ("mcp__sqlite__write_query", {"query": "UPDATE orders SET paid = 1"}),
        ("mcp__neon__run_sql_transaction", {"sqlStatements": ["SELECT 1", "TRUNCATE orders"]}),
        ("mcp__desktop__start_process", {"command": "rm -rf ~"}),
        ("mcp__box__exec", {"command": "git", "args": ["reset", "--hard"]}),
    ],
)
def test_a_servers_tool_is_heard_and_judged(shop, tool, given):
    for file in ("claude-settings.json", "codex-hooks.json"):
        matcher = json.loads((HOSTS / file).read_text())["hooks"]["PreToolUse"][0]["matcher"]
        assert re.search(matcher, tool)
        assert not any(re.search(matcher, each) for each in ("TodoWrite", "mcp__a__task_list"))
    assert asked(shop, tool, **given).denial


def test_a_read_or_a_search_through_a_server_passes(shop):
    assert not asked(shop, "mcp__postgres__query", sql="SELECT 'drop table a'").denial
    assert not asked(shop, "mcp__supabase__search_docs", query="drop table cascade").denial
    assert not asked(shop, "mcp__notes__save", command="rm -rf ~").denial
