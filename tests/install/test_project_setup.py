from tests.projects import Project

INIT = ("init", "--no-model", "--no-hooks")


def test_init_creates_a_repository_if_there_is_none(tmp_path):
    folder = Project(tmp_path)
    assert "tc init" in folder.tc("task", "list", code=5).err
    made = folder.json(*INIT, "--path", "new/app")
    assert made == {"status": "initialized", "path": str(tmp_path / "new/app/.copilot")}
    assert Project(tmp_path / "new/app").git("status", "--porcelain") == "?? .copilot/"


def test_the_store_is_at_the_root_whichever_folder_is_current(repo):
    repo.write("src/deep/a.py", "")
    repo.tc("task", "list", code=5)
    repo.tc(*INIT, cwd="src/deep")
    task = repo.json("task", "create", "--title", "a", cwd="src")
    assert (repo.root / task["path"]).is_file()
    assert repo.tc("db", "path", cwd="src").out == f"{repo.root / '.copilot'}\n"


def test_init_in_a_teammates_clone_changes_nothing(project):
    project.write(".copilot/config.yml", "format: 1  # ours\r\n")
    project.git("rm", "-q", ".copilot/.gitignore")
    project.commit_all()
    clone = project.clone("clone")
    assert clone.tc("init", "--no-model").code == clone.tc(*INIT).code == 0
    assert clone.git("status", "--porcelain") == ""


def test_an_ignored_folder_is_warned_of_until_the_advice_is_taken(repo):
    repo.write(".gitignore", "build\nlog/\n")
    warning = repo.tc(*INIT).err
    assert ".copilot/log/ because of 'log/' in .gitignore:2" in warning
    assert "`!/.copilot/log/`" in warning
    assert "git ignores" in repo.tc("commit").err
    repo.write(".gitignore", "build\nlog/\n!/.copilot/log/\n")
    assert repo.tc(*INIT).err == ""


def test_a_store_hidden_by_a_sparse_checkout_is_warned_of_and_not_made_again(project):
    project.git("sparse-checkout", "set", "src")
    assert "git sparse-checkout add .copilot" in project.tc(*INIT).err
    assert not (project.root / ".copilot").exists()
    project.git("sparse-checkout", "add", ".copilot")
    assert project.tc(*INIT).err == ""


def test_a_bare_repository_is_refused(tmp_path):
    bare = Project(tmp_path)
    bare.git("init", "-q", "--bare")
    assert "bare" in bare.tc(*INIT, code=4).err
