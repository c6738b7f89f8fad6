"""Runs every check, and with `fix` mends what is ours and checks again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from copilot_git.errors import CopilotError, Invalid, NoStore
from copilot_git.git import repository as repositories
from copilot_git.git.repository import Repository
from copilot_git.guard.settings import read_settings
from copilot_git.hosts import all_hosts
from copilot_git.hosts.scope import global_scope, project_scope
from copilot_git.install import prettier
from copilot_git.install.doctor import host_checks, machine, trials
from copilot_git.install.doctor.check import Check, Fixable, Outcome
from copilot_git.install.project_setup import set_up_project
from copilot_git.phrasing import first_few
from copilot_git.progress import Progress
from copilot_git.search.model_status import fetch_chosen_model, model_status
from copilot_git.store import visibility
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.lint import lint_worktree
from copilot_git.store.settings import CONFIG_PATH, store_holder, team_settings
from copilot_git.store.sources import WorkTree


@dataclass(frozen=True)
class Diagnosis:
    """`healthy` is False only if a check failed; a warning is no fault."""

    healthy: bool
    checks: list[Check]


def diagnose(
    folder: Path,
    warn: Callable[[str], None],
    *,
    fix: bool = False,
    model: bool = True,
    progress: Progress | None = None,
) -> Diagnosis:
    def mendable() -> list[Outcome]:
        return [*([_check_model(progress)] if model else []), *_check_setup(folder, warn, has_git)]

    git = machine.check_git()
    has_git = git.status != "fail"
    outcomes = mendable()
    fixes = [each for each in outcomes if fix and isinstance(each, Fixable)]
    for fixable in fixes:
        try:
            fixable.fix()
        except (CopilotError, OSError) as error:
            warn(f"{fixable.check.name} could not be mended: {error}")
    mended = {fixable.check.name for fixable in fixes}
    found = [
        each.check if isinstance(each, Fixable) else each
        for each in (mendable() if fixes else outcomes)
    ]
    found = [replace(each, fixed=each.name in mended and each.status == "ok") for each in found]
    titles = {host.title for host in all_hosts()}
    has_hosts = any(each.name in titles and each.status != "skip" for each in found)
    checks = [
        machine.check_python(),
        git,
        machine.check_program(hosts_need_it=has_hosts),
        machine.check_short_name(),
        *found,
        trials.check_agent_hook(),
        trials.check_server(folder),
    ]
    return Diagnosis(all(check.status != "fail" for check in checks), checks)


def _check_model(progress: Progress | None) -> Outcome:
    try:
        status = model_status()
    except CopilotError as error:
        return Check("model", "fail", str(error))
    if status.is_complete:
        return Check("model", "ok", f"search uses {status.name}")
    message = f"{status.wanted} is not installed, so search uses keywords only"
    if status.installed:
        message = f"{status.wanted_encoder} is not installed, so recall needs the same words"
    check = Check("model", "warn", message, "run `tc model fetch`")
    return Fixable(check, partial(fetch_chosen_model, progress))


def _check_setup(folder: Path, warn: Callable[[str], None], has_git: bool) -> Iterator[Outcome]:
    found = repositories.find(folder)
    repository = found and store_holder(found)
    is_project = repository and repository.root != Path.home().resolve()
    project = project_scope(repository.root) if repository and is_project else None
    if not repository:
        yield Check("store", "skip", "this folder is not in a git repository")
    elif has_git:
        is_installed = bool(project and host_checks.installed_hosts(project))
        yield from _check_repository(repository, warn, is_installed=is_installed)
    if project:
        yield from host_checks.check_files(project)
    yield from host_checks.check_files(global_scope())
    yield from host_checks.check_hosts(project, repository)


def _check_repository(
    repository: Repository, warn: Callable[[str], None], *, is_installed: bool
) -> Iterator[Outcome]:
    try:
        yield _check_store(repository)
        yield from _check_rules(repository)
        yield from _check_prettier(repository.root)
    except NoStore:
        missing = Check("store", "warn", "this repository has none", "run `tc install`")
        # `--fix` makes a store only if the hosts' files are installed, and so need one.
        fix = partial(set_up_project, repository.root, warn, edit_tracked=False)
        yield Fixable(replace(missing, status="fail"), fix) if is_installed else missing
        return
    except (CopilotError, OSError) as error:
        yield Check("store", "fail", str(error))
    try:
        yield trials.check_git_hooks(repository)
    except (CopilotError, OSError) as error:
        yield Check("git hooks", "fail", f"they could not be tried: {error}")


def _check_rules(repository: Repository) -> Iterator[Check]:
    try:
        section = team_settings(WorkTree(repository.root)).section("guard")
        actions = read_settings(section).actions
    except Invalid:
        return  # the store's check has named the fault
    lowered = [
        f"{label}: {', '.join(rules)}"
        for action, label in (("off", "off"), ("warn", "only warning"))
        if (rules := [rule for rule in actions if actions[rule] == action])
    ]
    message = "; ".join(lowered) or "every rule blocks"
    if "off" in actions.values():
        yield Check("guard rules", "warn", message, f"if that is not meant, edit {CONFIG_PATH}")
    else:
        yield Check("guard rules", "ok", message)


def _check_prettier(root: Path) -> Iterator[Outcome]:
    if not prettier.uses_prettier(root):
        return
    if prettier.ignores_store(root):
        yield Check("Prettier", "ok", f"it ignores {prettier.RULE}")
        return
    remedy = f"add `{prettier.RULE}` to {prettier.IGNORE_FILE}"
    check = Check("Prettier", "warn", "it would rewrite the text of records", remedy)
    yield Fixable(check, partial(prettier.ignore_store, root))


def _check_store(repository: Repository) -> Check:
    if problems := lint_worktree(repository.root).problems:
        places = [f"{problem.path}:{problem.line}" for problem in problems]
        message = f"{problems[0].message} (problems at {first_few(places)})"
        return Check("store", "fail", message, "run `tc lint`, and mend what it names")
    if hidden := visibility.ignore_warnings(repository) + visibility.sparse_warnings(repository):
        return Check("store", "warn", "; ".join(hidden))
    return Check("store", "ok", f"every record in {STORE_FOLDER}/ can be read")
