"""The guard and lint for a merge that is made without git's commit hooks."""

from copilot_git.enforce.blobs import scan_changes
from copilot_git.enforce.settings import guard_at
from copilot_git.git import changes
from copilot_git.store import secrets
from copilot_git.store.kinds import STORE_FOLDER
from copilot_git.store.lint import lint, refusal
from copilot_git.store.store import Store


def check_merge(store: Store, commit: str) -> None:
    """Raises Refused. Uses the merge commit's settings, so either side's allowances apply."""
    root = store.repository.root
    guard = guard_at(root, commit) or store.settings.guard
    report = scan_changes(root, guard, {"": changes.between(root, f"{commit}^", commit)})
    secrets.enforce(report, store.warn, outcome="nothing was committed", remedy="")
    # Two valid edits of one record can merge into an invalid file, such as one with a key twice.
    joined = changes.commit_changes(root, [commit], STORE_FOLDER).get(commit, [])
    if paths := {change.path for change in joined}:
        found = lint(store.records_at(commit), store.settings).problems
        if problems := [problem for problem in found if problem.path in paths]:
            raise refusal(problems)
