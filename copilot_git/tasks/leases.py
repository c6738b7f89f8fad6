"""A claim is a lease in local state: every worktree sees it, and no file changes.

With `claims.remote` set, a lease counts only for as long as the team's remote has it too.
"""

import os
from functools import partial
from typing import NamedTuple

from copilot_git.errors import Conflict, CopilotError
from copilot_git.store import ids, times
from copilot_git.store.kinds import EVENT
from copilot_git.store.record import Record
from copilot_git.store.store import Store
from copilot_git.tasks import remote_endings
from copilot_git.tasks.people import same_agent
from copilot_git.tasks.remote_leases import RemoteLease, RemoteLeases

# A file that says anything else was changed after the claim, and has the last word.
LEASABLE = ("pending", "paused", "in_progress")

# Kept beside the claims and their log, whose shape an earlier release in the same clone relies on.
_BIRTHS = "claim-worktrees"
_USERS = "claim-log-users"

_ENTRIES_KEPT = 50
# Renewing on the remote is a push, so it waits until this share of the lease has passed.
_SHARE_BEFORE_RENEWAL = 0.1


class Lease(NamedTuple):
    """The holder is user, worktree and agent together, since most agents have the same name."""

    user: str
    worktree: str
    agent: str
    claimed: str
    expires: str
    # Who has the task now: the holder, until it hands the task on.
    assignee: str
    # Set when the team's remote has the lease.
    ticket: str = ""

    @property
    def is_in_another_clone(self) -> bool:
        return not self.worktree

    def is_held_here(self, store: Store, agent: str | None = None) -> bool:
        """By this user in this worktree, and by `agent` if one is named."""
        here = self.worktree == store.repository.worktree and self.user == store.user
        names = (self.agent, self.assignee)
        return here and (agent is None or any(same_agent(agent, name) for name in names))

    def is_handed_to(self, agent: str | None) -> bool:
        """By another agent, which still holds the lease."""
        return same_agent(self.assignee, agent) and not same_agent(self.agent, agent)

    def describe(self, store: Store) -> str:
        if self.is_in_another_clone:
            where = " in another clone"
        else:
            other = store.repository.other_worktree(self.worktree)
            where = f" in {other.root}" if other else ""
        return f"{self.agent} ({self.user}{where}) until {times.to_seconds(self.expires)} UTC"


class ClaimEntry(NamedTuple):
    """A line of the log that only this clone has."""

    id: str
    task: str
    agent: str
    action: str
    details: str
    created: str
    user: str | None = None


def live_leases(store: Store) -> dict[str, Lease]:
    """By task key. A lease ends early when git no longer knows its worktree."""
    now = times.from_now()
    leases: dict[str, Lease] = {}
    for collection in store.local.everywhere("claims"):
        for key, value in collection.items().items():
            lease, spare = Lease(**value), leases.get(key)
            # The git directory decides, unless the same claim was renewed from a sandbox.
            renewed = spare and spare.claimed == lease.claimed and spare.expires > lease.expires
            if lease.expires > now and not renewed:
                leases[key] = lease
    remote = RemoteLeases(store)
    tickets = {key: each.ticket for key, each in remote.seen.items()}
    ours = {
        key: lease
        for key, lease in leases.items()
        if _has_its_worktree(store, key, lease) and lease.ticket in ("", tickets.get(key))
    }
    return ours | {
        key: Lease(each.user, "", each.agent, each.claimed, each.expires, each.assignee)
        for key, each in remote.of_other_clones().items()
        if not each.completion
    }


def _has_its_worktree(store: Store, key: str, lease: Lease) -> bool:
    """git gives a removed worktree's name to the next one that is made in such a folder."""
    birth = store.repository.worktree_birth(lease.worktree)
    noted = filter(None, (each.get(key) for each in store.local.everywhere(_BIRTHS)))
    return birth is not None and all(was == birth for at, was in noted if at == lease.claimed)


def grant(store: Store, task: Record, agent: str, held: Lease | None = None) -> bool:
    """Starts a lease, or restarts the one `held`. False if another clone was quicker."""
    claimed = held.claimed if held else times.now()
    lease = Lease(store.user, store.repository.worktree, agent, claimed, _expiry(store), agent)
    if store.settings.claims_remote:
        remote = RemoteLeases(store)
        if not remote.swap(task.key, _for_remote(lease)):
            return False
        remote_endings.drop_unsent(store, task)
        lease = lease._replace(ticket=remote.seen[task.key].ticket)
    elif store.local.is_spare:
        store.warn(
            f"{store.repository.common_dir} cannot be written, so other system users will not see "
            "this claim; make it writable, or set claims.remote"
        )
    _put(store, task, lease)
    if not held:
        birth = store.repository.worktree_birth(lease.worktree)
        with store.batch() as batch:
            batch.afterwards(
                lambda: store.local.collection(_BIRTHS).put(task.key, (claimed, birth))
            )
        _log(store, task, agent, "claimed", f"Claimed by {agent}")
    return True


def renew(
    store: Store, task: Record, agent: str | None = None, assignee: str | None = None
) -> None:
    """Restarts the lease if its holder is the one acting; follows a reassignment either way."""
    lease = live_leases(store).get(task.key)
    if not lease or lease.is_in_another_clone:
        return
    moved = lease._replace(assignee=assignee or lease.assignee)
    if lease.is_held_here(store, agent):
        moved = moved._replace(expires=_expiry(store))
    if moved == lease:
        return
    if not lease.ticket or not store.settings.claims_remote:
        _put(store, task, moved)
    elif moved.assignee != lease.assignee or lease.expires < _expiry(store, _SHARE_BEFORE_RENEWAL):
        with store.batch() as batch:
            batch.afterwards(lambda: _renew_on_remote(store, task, lease, moved))


def end(store: Store, task: Record, released: Lease | None = None) -> None:
    """Removes the task's lease. Giving the one that was `released` puts that in the log."""
    with store.batch() as batch:
        for claims in (each for each in store.local.everywhere("claims") if each.get(task.key)):
            if os.access(claims.folder, os.W_OK):
                batch.afterwards(partial(claims.remove, task.key))
            elif released and claims.get(task.key)["claimed"] == released.claimed:
                raise Conflict(
                    f"the claim on {task.id} is in {claims.folder}, which cannot be written here; "
                    "release it from where it was made"
                )
        batch.afterwards(lambda: store.local.collection(_BIRTHS).remove(task.key))
    remote_endings.withdraw(store, task)
    if released:
        _log(store, task, released.agent, "released", f"Released from {released.agent}")


def claim_entries(store: Store, task: Record | None = None) -> list[ClaimEntry]:
    log, users = store.local.collection("claim-log"), store.local.collection(_USERS)
    found = []
    for key, entries in ({task.key: log.get(task.key) or []} if task else log.items()).items():
        user_of = (users.get(key) or {}) if entries else {}
        found += [ClaimEntry(*entry)._replace(user=user_of.get(entry[0])) for entry in entries]
    return found


def _expiry(store: Store, share_used: float = 0) -> str:
    return times.from_now(hours=store.settings.lease_hours * (1 - share_used))


def _for_remote(lease: Lease) -> RemoteLease:
    return RemoteLease(lease.user, lease.agent, lease.assignee, lease.claimed, lease.expires)


def _renew_on_remote(store: Store, task: Record, lease: Lease, renewed: Lease) -> None:
    """The lease here never outlasts the one that other clones can see."""
    remote = RemoteLeases(store)
    try:
        if not remote.change(task.key, _for_remote(renewed), lambda: remote.is_ours(task.key)):
            store.warn(f"another clone has ended your claim on {task.id}; see `tc task get`")
            return
    except CopilotError as error:
        ends = times.to_seconds(lease.expires)
        store.warn(f"{error}; your claim on {task.id} was not renewed, and ends at {ends} UTC")
        renewed = renewed._replace(expires=lease.expires)
    store.local.collection("claims").put(task.key, renewed._asdict())


def _put(store: Store, task: Record, lease: Lease) -> None:
    with store.batch() as batch:
        batch.afterwards(lambda: store.local.collection("claims").put(task.key, lease._asdict()))


def _log(store: Store, task: Record, agent: str, action: str, details: str) -> None:
    entry = ClaimEntry(ids.new_id(EVENT), task.id, agent, action, details, times.now(), store.user)

    def append() -> None:
        entries = [*claim_entries(store, task), entry][-_ENTRIES_KEPT:]
        store.local.collection("claim-log").put(task.key, [each[:-1] for each in entries])
        store.local.collection(_USERS).put(task.key, {each.id: each.user for each in entries})

    with store.batch() as batch:
        batch.afterwards(append)
