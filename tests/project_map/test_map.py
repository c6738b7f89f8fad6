import os

import pytest

MAP = "PROJECT_MAP.md"


def track(repo, files):
    for path, content in files.items():
        repo.write(path, content)
    repo.git("add", "--", *files)


def test_the_map_shows_what_git_tracks(repo):
    track(
        repo,
        {
            "web/package.json": '{"dependencies": {"next": "1"}, "bin": {"x": "./bin/x.js"}}',
            "web/bin/x.js": "",
            "yarn.lock": "",
            "pyproject.toml": '[project]\ndependencies = ["FastAPI>=1"]\n',
            "uv.lock": "",
            "svc/go.mod": "module x\n\nrequire (\n\tgithub.com/labstack/echo/v4 v4.1.0\n)\n",
            "svc/cmd/api/deep/main.go": "",
            "core/Cargo.toml": '[dependencies]\naxum = "1"\n',
            "vendor/x/package.json": "{}",
            "core/setup.py": "def setup(): ...",
            "README.md": "",
            "docs/guide.md": "",
        },
    )
    repo.write("untracked/main.py", "")
    made = repo.json("map", cwd="web")
    assert [tuple(each.values()) for each in made["stack"]] == [
        ("pyproject.toml", "Python", "uv", ["fastapi"]),
        ("core/Cargo.toml", "Rust", "cargo", ["axum"]),
        ("svc/go.mod", "Go", "go", ["echo"]),
        ("web/package.json", "Node", "yarn", ["next"]),
    ]
    assert made["entry_points"] == ["web/bin/x.js", "svc/cmd/api/deep/main.go"]
    assert made["documentation"] == ["README.md", "docs/guide.md"]
    text = repo.read(MAP)
    assert "  svc/\n    cmd/\n      api/\n  vendor/" in text and "untracked" not in text
    assert [line[3:] for line in text.split("\n") if line.startswith("## ")] == [
        *("Tech Stack", "Directory Structure", "Key Files", "Architecture Notes")
    ]


def test_a_hidden_folder_is_drawn_two_levels_deep(repo):
    track(repo, {".claude/skills/review/SKILL.md": "", "app.py": ""})
    repo.tc("map")
    assert "./\n  .claude/\n    skills/\n```" in repo.read(MAP)


def test_an_existing_map_is_left_alone_without_refresh(repo):
    repo.write(MAP, "Mine")
    assert "--refresh" in repo.tc("map", code=3).err
    assert repo.read(MAP) == "Mine"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_refresh_keeps_every_byte_outside_the_generated_part(repo, codec, ending):
    track(repo, {"old/a.py": ""})
    repo.tc("map")
    notes = ("Заметки" if codec == "cp1251" else "Café") + "  \n## Key Files\n\tmine\r\n\n\nend"
    text = ("Above\n" + repo.read(MAP)).replace("\n", ending) + notes
    file = repo.write(MAP, text.encode(codec))
    repo.git("mv", "old", "new")
    repo.git("add", MAP)
    assert repo.json("map", "--refresh")["status"] == "refreshed"
    assert file.read_bytes() == text.replace("old/", "new/").encode(codec)
    assert repo.json("map", "--refresh")["status"] == "unchanged"


@pytest.mark.parametrize("text", ["# Mine\nText\n", "<!-- tc map: begin -->\nMy own words\n"])
def test_a_map_without_both_markers_loses_nothing(repo, text):
    repo.write(MAP, f"{text}## Architecture Notes\nKeep")
    for _ in range(2):
        repo.tc("map", "--refresh")
        now = repo.read(MAP)
        assert now.startswith(text) and now.endswith("\n## Architecture Notes\nKeep")
        assert now.count("## Tech Stack") == 1


def test_a_broken_manifest_is_named_and_the_rest_is_mapped(repo):
    track(repo, {"package.json": "{", "go.mod": "module x"})
    shown = repo.tc("map", "--json")
    assert "package.json:1" in shown.err
    assert [each["language"] for each in shown.json["stack"]] == ["Go"]


def test_a_large_project_gets_a_short_map(repo):
    track(repo, {f"p{a}/q{b}/README.md": "" for a in range(25) for b in range(8)})
    assert len(repo.json("map")["documentation"]) == 10
    assert "(5 smaller folders)" in repo.read(MAP) and repo.read(MAP).count("\n") < 100


@pytest.mark.skipif(os.name == "nt", reason="needs links, and any character in a name")
def test_links_and_odd_names_do_no_harm(repo, tmp_path):
    outside = tmp_path / "outside"
    outside.write_text('{"dependencies": {"react": "1"}}')
    (repo.root / "package.json").symlink_to(outside)
    track(repo, {"a\n<!-- tc map: end -->\n/b.py": ""})
    repo.git("add", "package.json")
    assert repo.json("map")["stack"] == []
    assert repo.json("map", "--refresh")["status"] == "unchanged"
    (repo.root / MAP).unlink()
    (repo.root / MAP).symlink_to(outside)
    assert "symbolic link" in repo.tc("map", "--refresh", code=4).err
