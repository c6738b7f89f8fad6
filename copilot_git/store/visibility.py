"""Which store files belong in git, and warnings when .gitignore or a sparse checkout hides them."""

from collections.abc import Iterable

from copilot_git.git import index
from copilot_git.git.repository import Repository
from copilot_git.git.run import git, nul_join, nul_split
from copilot_git.store.kinds import EVENT, KINDS, SKILLS_FOLDER, STORE_FOLDER
from copilot_git.store.settings import CONFIG_PATH

# Left behind by editors, merge tools, file managers and interrupted writes.
LITTER = (
    *("*~", "*.sw?", "*.tmp", ".#*", "\\#*#", "*.bak", "*.kate-swp", "*.crswap", "*___jb_*___"),
    *("*.orig", "*.rej", ".DS_Store", "._*", "Thumbs.db", "desktop.ini"),
)
# Claude Copilot's tc keeps these in the same folder. The guard cannot look into a database.
OLD_TASK_DATA = ("tasks.db", "tasks.db-wal", "tasks.db-shm", "tasks.db-journal", "wp")
OLD_DATABASE = f"{STORE_FOLDER}/tasks.db"


def is_old_task_data(path: str) -> bool:
    return path.removeprefix(f"{STORE_FOLDER}/").partition("/")[0] in OLD_TASK_DATA


def litter_among(paths: Iterable[str]) -> list[str]:
    from pathspec import GitIgnoreSpec

    return list(map(str, GitIgnoreSpec.from_lines(LITTER).match_files(paths)))


def is_old_database(path: str) -> bool:
    return path.startswith(OLD_DATABASE) and is_old_task_data(path)


def ignore_warnings(repository: Repository) -> list[str]:
    samples = {f"{kind.path}/{kind.prefix}-a-b.md": f"{kind.path}/" for kind in KINDS.values()}
    samples[f"{EVENT.path}/TASK-a/{EVENT.prefix}-a-b.md"] = f"{EVENT.path}/"
    samples[f"{SKILLS_FOLDER}/a/SKILL.md"] = f"{SKILLS_FOLDER}/"
    samples[CONFIG_PATH] = CONFIG_PATH
    options = ("--no-index", "--verbose", "-z", "--stdin")
    # 128: a path lies beyond a symbolic link, which lint reports.
    listing = git(
        repository.root, "check-ignore", *options, stdin=nul_join(samples), ok=(0, 1, 128)
    )
    fields = nul_split(listing)
    rules: dict[str, dict[str, None]] = {}
    for file, line, pattern, path in zip(*(fields[start::4] for start in range(4)), strict=True):
        if not pattern.startswith("!"):
            rules.setdefault(f"'{pattern}' in {file}:{line}", {})[samples[path]] = None
    warnings = []
    for rule, hidden in rules.items():
        whole = len(hidden) > len(KINDS)
        places = [f"{STORE_FOLDER}/"] if whole else list(hidden)
        exceptions = ", ".join(f"`!/{place}`" for place in places)
        warnings.append(
            f"git ignores {', '.join(places)} because of {rule}, so those records would never be "
            f"committed; remove the rule, or add {exceptions} at the end of .gitignore"
        )
    return warnings


def hidden_by_sparse_checkout(repository: Repository) -> list[str]:
    """The store's tracked files that this worktree leaves out."""
    entries = index.entries(repository.root, STORE_FOLDER)
    skipped = (each.path for each in entries if each.skip_worktree)
    return [path for path in skipped if not (repository.root / path).exists()]


def sparse_warnings(repository: Repository) -> list[str]:
    root = repository.root
    if git(root, "config", "--type=bool", "core.sparseCheckout", ok=(0, 1)) != "true":
        return []
    if not hidden_by_sparse_checkout(repository):
        patterns = git(root, "sparse-checkout", "list", ok=(0, 1, 128)).split("\n")
        whole_tree = "/*" in patterns and "!/*/" not in patterns
        if whole_tree or any(each.strip("/*") == STORE_FOLDER for each in patterns):
            return []
    return [
        f"the sparse checkout hides {STORE_FOLDER}/ or part of it; "
        f"run `git sparse-checkout add {STORE_FOLDER}`"
    ]
