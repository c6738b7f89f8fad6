"""Deleting or emptying a folder outside the project, where nothing can bring it back."""

import posixpath
import re

from copilot_git.guard.shell.command import Command, resolve
from copilot_git.guard.shell.rules import files
from copilot_git.guard.shell.rules.harm import Harm
from copilot_git.guard.shell.site import Site

_DELETES = Harm(
    "files", "deletes files outside the project", "move them aside: mv FOLDER FOLDER.old"
)
_TEMPORARY = r"(/private)?(/var)?/tmp|(/private)?/var/folders|/dev/shm|(/var)?/run"
# One such name on the way marks what a build, an installer or a test makes again.
_REPLACEABLE = (
    r"(?i)(.*[._ -])?(te?mp|caches?|build|dist|tests?|scratch|venvs?|logs?|old|bak)([._-].*|\d*)"
    r"|node_modules|__pycache__|target|out|output|coverage|deriveddata|site-packages|\.trash"
    r"|\.(npm|pnpm-store|yarn|bun|nvm|gradle|m2|ivy2|nuget|cargo|rustup|pyenv|next|turbo|tox)"
    r"|\.?virtualenvs|\.?worktrees|pkg|apt|.+\.(zip|gz|tgz|tar|txt|json|lock|pid|sock|pyc)|.*\{\}.*"
)


def harm_of(command: Command, site: Site | None) -> Harm | None:
    if command.is_remote:
        return None
    is_recursive = files.is_recursive(command)
    words = [word for word in files.deleted_by(command) if is_recursive or "*" in word]
    paths = (resolve(command.cwd, word) for word in (*words, *files.pruned_by(command)) if word)
    for names in (_names_outside(path, site) for path in paths if "$" not in path):
        if names and not any(re.fullmatch(_REPLACEABLE, name[:255]) for name in names):
            return _DELETES
    return None


def _names_outside(path: str, site: Site | None) -> list[str]:
    """The path's names from where it leaves the project; none if it stays in, or is temporary."""
    if not site:
        # An absolute path may well be the project's own.
        return path.split("/")[1:] if path.startswith("../") else []
    is_absolute = re.match("/|[A-Za-z]:/", path)
    full = site.home + path[1:] if f"{path}/".startswith("~/") else path
    if not re.match("[A-Za-z]:/", full):
        full = posixpath.normpath(posixpath.join(site.folder, full))
    if _is_in(full.lower(), site.root.lower()) or _is_in(full, site.folder):
        return []
    # The project or the home may lie in a temporary folder, and what is beside it still counts.
    for near in (posixpath.dirname(site.root), site.home):
        if _is_in(full, near) and not (is_absolute and re.fullmatch(_TEMPORARY, near)):
            return full.removeprefix(near).split("/")[1:]
    return [] if re.match(f"({_TEMPORARY})(/|$)", full) else full.split("/")[1:]


def _is_in(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
