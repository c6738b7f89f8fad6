"""What `init` and `install` both make: a repository if there is none, the store, the git hooks."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from copilot_git.errors import CopilotError, Invalid
from copilot_git.files import write_atomically
from copilot_git.git import index
from copilot_git.git import repository as repositories
from copilot_git.git.exclude_file import exclude
from copilot_git.git.repository import Repository
from copilot_git.git.run import git
from copilot_git.install import prettier
from copilot_git.install.git_hooks import HookStatus, install_git_hooks
from copilot_git.markdown.emit import scalar
from copilot_git.portability import is_link
from copilot_git.store import visibility
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.settings import CONFIG_PATH, FORMAT, team_settings
from copilot_git.store.sources import WorkTree
from copilot_git.store.visibility import OLD_DATABASE, OLD_TASK_DATA

_PATHS = [f"{STORE_FOLDER}/{file}" for file in OLD_TASK_DATA]
_CONFIG = """\
# Settings that the whole team shares. Commit this file.
format: {format}

project: {project}

claims:
  # A claim ends after this many hours without activity from its holder.
  lease_hours: 4
  # To make claims hold across machines, name the git remote that keeps them.
  # remote: origin

skills:
  # true: `tc skill match` picks the skills that fit a task. false: it gives them all.
  dynamic_loading: false

# Globs that learning never changes, beside the eval harness.
# reflect:
#   frozen: [".claude/skills/grading/"]

guard:
  # What each rule does: block, warn or off.
  actions:
    secret-detection: block
    credential-url: block
    sensitive-file-protection: block
    destructive-command: block
"""
_GITIGNORE = "\n".join(
    [
        "# Left behind by editors, merge tools, file managers and interrupted writes.",
        *visibility.LITTER,
        "\n# The database of Claude Copilot's tc, which `tc import` turns into records.",
        *(f"/{name}" for name in visibility.OLD_TASK_DATA),
        "",
    ]
)
_GITATTRIBUTES = """\
# Folds the log's files in a pull request, so that the records stand out.
/log/** linguist-generated=true
"""


@dataclass(frozen=True)
class StoreSetup:
    """`created` is False when the store was there already."""

    repository: Repository
    created: bool


@dataclass(frozen=True)
class ProjectSetup:
    """`created` is False when the store was there already."""

    repository: Repository
    created: bool
    hooks: HookStatus | None


def set_up_project(
    folder: Path, warn: Callable[[str], None], *, git_hooks: bool = True, edit_tracked: bool = True
) -> ProjectSetup:
    """A hook manager's tracked files are edited only along with a new store."""
    store = create_store(folder, warn)
    _keep_from_prettier(store.repository.root, warn, edit_tracked=edit_tracked)
    hooks = None
    if git_hooks:
        edit_tracked = edit_tracked and store.created
        hooks = install_git_hooks(store.repository, warn, edit_tracked=edit_tracked)
    return ProjectSetup(store.repository, store.created, hooks)


def create_store(folder: Path, warn: Callable[[str], None]) -> StoreSetup:
    """Changes no file of an existing store, so a teammate can run it in a fresh clone."""
    repository = repositories.find(folder) or _create_repository(folder, warn)
    tree = WorkTree(repository.root)
    config = tree.locate(CONFIG_PATH)
    hidden = CONFIG_PATH in visibility.hidden_by_sparse_checkout(repository)
    created = not hidden and not config.exists() and not is_link(config)
    if created:
        if config.parent.is_file():
            raise Invalid(f"{config.parent} is a file, and the store needs that name; move it")
        settings = _CONFIG.format(format=FORMAT, project=scalar(repository.root.name))
        # The settings come last: they are what makes the folder a store.
        files = {
            f"{STORE_FOLDER}/.gitignore": _GITIGNORE,
            f"{STORE_FOLDER}/.gitattributes": _GITATTRIBUTES,
            CONFIG_PATH: settings,
        }
        for path, text in files.items():
            if not tree.locate(path).exists():
                write_atomically(tree.locate(path), text.encode())
    elif not hidden:
        team_settings(tree)
    for warning in visibility.ignore_warnings(repository) + visibility.sparse_warnings(repository):
        warn(warning)
    _notice_old_database(repository, warn)
    return StoreSetup(repository, created)


def _keep_from_prettier(root: Path, warn: Callable[[str], None], *, edit_tracked: bool) -> None:
    if not prettier.uses_prettier(root) or prettier.ignores_store(root):
        return
    rule, file = prettier.RULE, prettier.IGNORE_FILE
    if not edit_tracked:
        warn(f"Prettier would rewrite the records; add `{rule}` to {file}")
        return
    try:
        prettier.ignore_store(root)
    except (CopilotError, OSError) as error:
        warn(f"Prettier would rewrite the records, and `{rule}` could not be added: {error}")
    else:
        warn(f"`{rule}` was added to {file}, since Prettier would rewrite the records; commit it")


def _create_repository(folder: Path, warn: Callable[[str], None]) -> Repository:
    folder.mkdir(parents=True, exist_ok=True)
    if git(folder, "rev-parse", "--is-bare-repository", ok=(0, 128)) == "true":
        raise Invalid(f"{folder.resolve()} is a bare repository; run `tc init` in a clone of it")
    git(folder, "init", "--quiet")
    warn(f"there was no git repository, so one was created in {folder.resolve()}")
    return repositories.require(folder)


def _notice_old_database(repository: Repository, warn: Callable[[str], None]) -> None:
    if not (repository.root / OLD_DATABASE).is_file():
        return
    # 128: a path lies beyond a symbolic link, which lint reports.
    ignored = git(repository.root, "check-ignore", "--no-index", *_PATHS, ok=(0, 1, 128))
    exclude(repository, (path for path in _PATHS if path not in ignored.split("\n")))
    warn(
        f"{OLD_DATABASE} holds tasks from Claude Copilot's tc; bring them in with "
        f"`tc import {OLD_DATABASE}`, unless you have. The database is kept out of commits"
    )
    if index.is_tracked(repository.root, *_PATHS):
        warn(
            "git already tracks the database or its files, so `git commit` would still carry them; "
            f"run `git rm -r --cached --ignore-unmatch {' '.join(_PATHS)}`"
        )
