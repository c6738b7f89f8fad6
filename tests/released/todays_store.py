"""Writes, with today's program, a store that holds every kind of record and every key.

A feature that stores something new adds a line here, so that the released program is shown it.
"""

import json
import shlex


def write_store(project):
    def tc(line, stdin=""):
        return project.json(*shlex.split(line), stdin=stdin)

    project.write("relay/send.py", "def send():\n    return 1\n")
    project.git("add", "relay")
    project.git("commit", "-q", "-m", "Add the relay")
    for write in (_finished_work, _plans_and_tasks, _memories, _skills_and_patterns, _settings):
        write(tc)


def _finished_work(tc):
    initiative = tc("initiative start --name Signing --goal 'Sign each event'")["id"]
    task = tc("task create --title 'Choose a digest'")["id"]
    tc(f"task update {task} --status completed")
    tc("initiative complete --summary Shipped")
    tc(f"archive {initiative}")
    row = {"id": "old-7", "title": "Rotate keys", "updated": "2024-05-01", "estimate": 3}
    tc("import -", stdin=json.dumps(row))


def _plans_and_tasks(tc):
    tc("initiative start --name Webhooks --goal 'Lose no event'")
    prd = tc("prd create --title Delivery --description 'At least once' --content '# Plan'")["id"]
    tc(f"stream create --name relay --prd {prd} --worktree-path trees/relay")
    design = tc(f"task create --title 'Design: retries, für alle' --prd {prd}")["id"]
    tc(f"task claim {design} --agent ta")
    spec = tc(f"wp store --task {design} --type architecture --title Outbox --content Rows")["id"]
    tc(f"handoff --task {design} --from ta --to me --context 'The schema is ready'")
    tc(f"task update {design} --status completed --notes Done")
    run = tc("protocol start 'Refactor the queue' --technical --reviewer opus")["task_id"]
    tc(f"wp store --task {run} --agent ta --type architecture --title Queue --content Split")
    tc(f"agent finish ta --task {run} --title Checked --content Fits --verdict pass")
    tc("protocol next")
    tc("protocol approve")
    task = tc(
        f"task create --title Retry --description Backoff --priority 0 --agent me --prd {prd}"
        f" --stream relay --parent {run} --depends-on {design} --spec {spec}"
        """ --metadata '{"files": ["relay/send.py"]}'"""
    )["id"]
    tc(f"task update {task} --label relay --due 2027-01-15 --not-before 2020-01-01T09:00Z")
    tc(f"task claim {task} --agent me")
    tc(f"task note {task} 'Add jitter' --agent me")
    planned = {"title": "Alert", "metadata": {"streamId": "alerts", "files": ["alerts/"]}}
    tc("orchestrate generate --file -", json.dumps({"prd": {"title": "Ops"}, "tasks": [planned]}))
    tc(
        "initiative update --focus Retries --next Jitter --decision 'Use an outbox' --lesson"
        " 'Clocks drift' --key-file relay/send.py --completed Schema --in-progress Backoff"
        f" --blocked Alerts --prd {prd} --summary 'Half done'"
    )
    tc("pause Lunch")
    tc(f"task claim {run} --agent me")


def _memories(tc):
    old = tc("memory store --type decision --content 'Queue events in Redis'")["id"]
    tc(
        "memory store --type decision --title Outbox --content 'Queue events in PostgreSQL'"
        f""" --supersedes {old} --tag storage --cite relay/send.py --metadata '{{"size": 1}}'"""
    )
    tc("memory store --type lesson --file -", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    tc("memory store --type lesson --content 'Log no payload' --cite relay --cite '*.{py,sql}'")
    tc("memory store --type lesson --content 'Attempts are counted' --cite relay/send.py:1")
    mine = tc("memory store --type lesson --content 'Never retry a 410' --private --pin")["id"]
    tc(f"memory share {mine}")
    tc(f"memory confirm {mine} {old} --compatible")
    known = {"aliases": ["Billing"], "sources": ["the wiki"], "confidence": 0.9, "tags": ["team"]}
    proposals = [
        {"title": "Billing team", "kind": "company", "body": "Owns invoices.", **known},
        {"title": "Retry-After is sent", "body": "Seen once.", "inbox": True},
    ]
    tc("reflect proposals - --apply", json.dumps(proposals))


def _skills_and_patterns(tc):
    tc(
        "skill save webhooks --description 'Use for webhooks' --content '# Webhooks'"
        " --keyword retry --path 'relay/*.py' --tag relay --category backend"
    )
    # The second conversation repeats the rule, which adds evidence to the pattern's log.
    for session in ("one", "two"):
        found = tc(f"correction detect 'Never sleep in a retry test' --store --session {session}")
        correction = found["corrections"][0]["id"]
        tc(f"correction update {correction} --status approved")
        tc(f"correction route {correction} --skill webhooks --no-commit")
    check = "--forbid-command '^curl ' --forbid-text 'urlopen' --warn"
    tc(f"learn 'Send through the relay client' --for 'relay/*.py' {check} --accept --no-commit")


def _settings(tc):
    tc("guard allow 3f9c1a7be204 --reason 'Revoked long ago'")
