"""Runs every command, MCP tool and Python method. Each chapter starts with an empty store.

A step is one line: `play.tc("task get ID")`, or `play.tc("task get nope", fails="not-found")`.
Steps of one command and case share a shape. So give a new step a `case=` of its own, or a new
chapter, if its answer has a null or lacks a key where the recorded ones do not.
"""

import functools
import json
import os
import shlex
import sysconfig

import copilot_git
from tests.mcp.client import started
from tests.projects import Project, made_up_aws_key

CHAPTERS = {}
RULES = (
    "Always store money as integer cents, never as floats.",
    "Money must always be stored as integer cents in the ledger.",
    "Never use floats for money; always store integer cents.",
    "Invoices must store money as integer cents, never floats.",
)


def chapter(function):
    CHAPTERS[function.__name__] = function
    return function


def not_found(play, *lines):
    for line in lines:
        play.tc(line, fails="not-found")


def invalid(play, *lines):
    for line in lines:
        play.tc(line, fails="invalid")


def conflict(play, *lines):
    for line in lines:
        play.tc(line, fails="conflict")


def refused(play, *starts):
    """Each command is given a secret as its last argument."""
    for start in starts:
        play.tc(f"{start} {made_up_aws_key()}", fails="secret")


def add_skill(project, name="webhooks"):
    project.write(
        f".copilot/skills/{name}/SKILL.md",
        f"---\nname: {name}\ndescription: Use when retrying a webhook\nversion: 1.0.0\n"
        "trigger_files: ['relay/*.py']\ntrigger_keywords: [webhook, retry]\ntags: [relay]\n"
        "author: Relay team\nallowed-tools: [Read]\nrelated_skills: [debugging]\n"
        "---\n# Webhooks\nSign each attempt.\n",
    )


def add_knowledge(project):
    manifest = {"version": "1.0", "name": "acme", "description": "What Acme knows"}
    project.write("docs/shared/knowledge-manifest.json", json.dumps(manifest))
    project.write("docs/shared/refunds.md", "# Refunds\n\n## Policy\nA refund takes five days.\n")
    for agent, skill in (("me", "webhooks"), ("qa", "missing")):
        project.write(
            f"docs/shared/.claude/extensions/{agent}.extension.md",
            f"---\ndescription: Acme's way\nrequiredSkills: [{skill}]\n---\n## Audit\nLog it.\n",
        )


def add_transcript(play, name, *messages):
    used = {"type": "tool_use", "name": "Skill", "input": {"skill": "webhooks"}}
    rows = [{"type": "assistant", "message": {"content": [used]}}]
    rows += [{"type": "user", "message": {"role": "user", "content": each}} for each in messages]
    file = play.folder / f"{name}.jsonl"
    file.write_text("".join(json.dumps({**row, "sessionId": name}) + "\n" for row in rows))
    return shlex.quote(str(file))


@chapter
def triage(play):
    tc = play.tc
    parent = tc("task create Reliability --label relay --due 2027-01-15")["id"]
    task = tc(
        f"task create Retry --parent {parent} --not-before 2999-01-01 --file -",
        stdin="- [ ] Backs off\n- [ ] Gives up\n",
    )["id"]
    tc(f"task check {task} 1")
    tc(f"task update {parent} {task} --label urgent", case="several")
    tc("task list --open --label urgent --priority 2 --since 7d")
    for line in ("board", "task tree", f"task tree {parent}", f"show {task}"):
        tc(line)
    play.fixture("monkeypatch").setenv("VISUAL", "git hash-object")
    tc(f"edit {task}")
    invalid(play, f"task check {task} 3")
    conflict(play, f"task delete {parent}")
    tc(f"task delete {task}")
    not_found(play, "task check nope 1", "task tree nope", "task delete nope")
    not_found(play, "show nope", "edit nope")


@chapter
def tasks(play):
    tc = play.tc
    initiative = play.project.json("initiative", "start", "--name", "Webhooks")["id"]
    prd = tc("prd create --title Delivery --description Short --content Long")["id"]
    tc("prd create --title Bare")
    tc(f"prd update {prd} --title 'Sure delivery'")
    tc(f"prd get {prd}")
    tc("prd list")
    tc(f"stream create --name relay --prd {prd} --worktree-path trees/relay")
    tc(f"stream create --name bare --prd {prd}")
    tc("stream update relay --status active")
    tc("stream get relay")
    tc("stream list")

    first = tc("task create --title 'Design retries'")["id"]
    product = f"wp store --task {first} --type architecture --title Retries"
    spec = tc(f"{product} --content 'Retry five times.' --agent ta")["id"]
    tc(f"{product} --content 'Retry for an hour.'")
    tc(f"wp get {spec}")
    large = tc(f"{product} --file -", stdin="Retry again.\n" * 8000)["id"]
    tc(f"wp get {large}")
    tc("wp list")
    tc("wp search retry")
    parent = tc("task create --title Reliability --priority 3")["id"]
    task = tc(
        f"task create --title Retry --description Backoff --priority 0 --agent me --prd {prd}"
        f" --stream relay --parent {parent} --depends-on {first} --spec {spec}"
        """ --metadata '{"files": ["relay.py"]}'"""
    )["id"]
    conflict(play, f"task claim {task} --agent me")
    tc(f"task deps add {task} --depends-on {parent}")
    tc(f"task deps remove {task} --depends-on {parent}")
    invalid(play, f"task deps add {first} --depends-on {task}")
    tc(f"task claim {first} --agent ta")
    tc(f"task update {first} --status completed --notes Done")
    tc("task next")
    tc("task next --claim --agent me")
    tc("task next --stream bare", case="none")
    tc(f"task claim {task} --agent me")
    tc(f"task note {task} 'Add jitter' --agent me")
    tc(f"task update {task} --priority 1")
    tc(f"task get {task}")
    tc(f"task get {first}")
    tc("task list")
    tc("progress")
    play.project.commit_all()
    elsewhere = play.project.worktree("elsewhere")
    tc(f"task claim {task} --agent qa", fails="conflict", at=elsewhere)
    tc(f"task release {task}", fails="conflict", at=elsewhere)
    elsewhere.tc("task", "update", parent, "--status", "completed")
    elsewhere.commit_all()
    tc(f"task get {parent}")
    tc(f"task release {task}")
    tc(f"handoff --task {task} --from me --to qa --context Ready")
    tc("log")
    tc("db stats")
    tc("db path")

    conflict(play, f"archive {initiative}")
    for each in (task, parent):
        play.project.tc("task", "update", each, "--status", "completed")
    play.project.tc("initiative", "complete")
    tc(f"archive {initiative}")
    tc(f"archive {initiative} --undo")

    not_found(play, "prd get nope", "prd update nope --title T", "archive nope")
    not_found(play, "stream get nope", "stream update nope --status active")
    not_found(play, "stream create --name new --prd nope", "progress --at nope")
    not_found(play, "task get nope", "task update nope --title T", "task note nope Text")
    not_found(play, "task claim nope --agent me", "task release nope")
    not_found(play, "task create --title T --prd nope", "task list --at nope", "log --at nope")
    not_found(play, *(f"task deps {verb} nope --depends-on {task}" for verb in ("add", "remove")))
    not_found(play, "wp get nope", "wp store --task nope --type other --title T --content C")
    not_found(play, "handoff --task nope --from me --to qa --context C", "wp list --at nope")
    not_found(play, "prd list --at nope", "stream list --at nope")
    invalid(play, "task create --title T --priority 9", f"task update {task} --status odd")
    for line in ("task list", "task next", "log", "progress"):
        tc(f"{line} --stream nope", case="unknown-filter")
    invalid(play, f"prd update {prd} --status odd", "stream update relay --status odd")
    invalid(play, "prd create --title ''", f"stream create --name relay --prd {prd}")
    refused(play, "task create --title", f"task update {task} --title", f"task note {task}")
    refused(play, "prd create --title", f"{product} --content")
    refused(play, f"handoff --task {task} --from me --to qa --context")


@chapter
def team_claims(play):
    project = play.project
    play.tc("task sync", fails="no-remote")
    task = project.task()
    project.write(".copilot/config.yml", "format: 1\nclaims:\n  remote: origin\n")
    project.commit_all()
    project.git("clone", "-q", "--bare", ".", "../team.git")
    project.git("remote", "add", "origin", play.folder / "team.git")
    teammate = project.clone("teammate")
    teammate.git("remote", "set-url", "origin", play.folder / "team.git")
    teammate.tc("task", "claim", task, "--agent", "qa")
    play.tc("task sync")
    conflict(play, f"task claim {task} --agent me")
    project.git("remote", "set-url", "origin", play.folder / "gone.git")
    play.tc("task sync", fails="unreachable")
    play.tc(f"task claim {project.task()} --agent me", fails="unreachable")


@chapter
def memories(play):
    tc, project = play.tc, play.project
    not_found(play, "initiative update --focus F", "initiative complete", "initiative get")
    tc("initiative start --name Earlier")
    tc("initiative start --name Webhooks --goal 'Lose no event'")
    prd = project.json("prd", "create", "--title", "Delivery")["id"]
    project.tc("stream", "create", "--name", "relay", "--prd", prd)
    for name in ("send", "sign", "gone"):
        project.write(f"{name}.py", f"def {name}():\n    return '{name}'\n")
    project.commit_all()
    tc(
        "initiative update --focus Retries --next Backoff --decision 'Use an outbox' --lesson"
        f" 'Clocks drift' --key-file send.py --completed Schema --in-progress Jitter --prd {prd}"
        " --blocked Alerts --summary 'Half done'"
    )
    store = "memory store --type lesson --content"
    old = tc(f"{store} 'Webhooks arrive out of order when the queue retries'")["id"]
    memory = tc(
        f"{store} 'Webhooks arrive out of order when the queue is slow' --title Order --tag relay"
        f""" --cite send.py --cite sign.py --metadata '{{"agentId": "me"}}' --supersedes {old}"""
    )["id"]
    tc(f"{store} 'Webhooks arrive out of order when the queue is very slow' --cite gone.py")
    tc(f"{store} 'Clocks drift'")
    project.write(".copilot/memories/twin.md", "---\ntype: lesson\n---\nClocks drift\n")
    project.commit_all()
    project.write("send.py", "def send():\n    return 2\n")
    project.git("mv", "sign.py", "signature.py")
    project.git("rm", "-q", "gone.py")
    project.commit_all()
    tc(f"memory get {memory}")
    tc(f"memory get {old}")
    tc("memory list --all")
    tc("memory search 'webhooks order'")
    tc("search 'webhooks order'")
    tc("memory review")
    tc(f"memory update {memory} --tag queue")
    tc(f"memory confirm {memory}")
    tc("memory delete twin")
    mine = tc(f"{store} 'My database is on port 5544' --private --pin", case="personal")["id"]
    tc(f"memory share {mine}")
    conflict(play, f"memory share {mine}")

    person = {"title": "Billing team", "kind": "company", "body": "Owns invoices.", "tags": ["a"]}
    unsure = {"body": "Seen once.", "inbox": True, "confidence": 0.5, "sources": ["staging"]}
    proposals = [
        {**person, "aliases": ["Billing"], "confidence": 0.9},
        {"title": "Retry-After is sent", "aliases": ["429"], "tags": ["http"], **unsure},
        {"title": "Fridays are frozen", "body": "No deploys then.", "inbox": True},
    ]
    tc("reflect proposals -", stdin=json.dumps(proposals))
    tc("reflect proposals - --apply", stdin=json.dumps(proposals))
    tc("reflect proposals -", stdin=json.dumps([{**person, "body": "Owns refunds."}]))
    linked = {"title": "Invoices", "kind": "concept", "body": "Ask the Billing team."}
    tc("reflect proposals -", stdin=json.dumps([linked]))
    tc("reflect proposals -", stdin="[{}]", fails="invalid")
    kept, dropped = sorted(tc("memory inbox"), key=lambda item: item["title"], reverse=True)
    invalid(play, f"memory file {kept['id']} --type odd")
    tc(f"memory file {kept['id']} --type concept")
    tc(f"memory discard {dropped['id']}")

    task = project.task("Retry", "--stream", "relay")
    project.tc("task", "claim", task, "--agent", "me")
    tc("initiative get")
    tc("initiative get --mode full", case="full")
    tc("initiative list")
    tc("pause Lunch --summary 'Half done' --focus Retries --next Jitter")
    tc("session list")
    not_found(play, "session list --initiative nope")
    tc("resume --mode full")
    tc("resume relay --budget 100")
    refused(play, store, f"memory update {memory} --content", "initiative start --name")
    refused(play, "initiative update --focus", "initiative complete --summary", "pause")
    invalid(play, "initiative update --status odd", "initiative start --name N --status odd")
    tc("initiative complete --summary Shipped")

    not_found(play, *(f"memory {verb} nope" for verb in ("get", "confirm", "delete", "discard")))
    not_found(play, "memory update nope --title T", "memory file nope --type concept")
    not_found(play, f"{store} Text --supersedes nope", "memory list --initiative nope")
    not_found(play, "initiative get nope", "initiative list --at nope", "resume nope")
    invalid(play, "memory store --type odd --content C", f"memory update {memory} --type odd")
    invalid(play, "memory list --type odd", "search order --kind odd")


@chapter
def skills(play):
    tc, project = play.tc, play.project
    tc("extension status", case="none")
    add_skill(project)
    tc("knowledge init --name acme")
    tc("knowledge init ../other --name other")
    add_knowledge(project)
    home = tc("knowledge init --global --description Mine")["path"]
    project.write(f"{home}/.claude/extensions/me.override.md", "# Engineer\nBe brief.\n")
    tc("knowledge search refund")
    tc("knowledge search refund --include-content", case="content")
    tc("knowledge get refunds.md")
    tc("extension list --all")
    tc("extension get me")
    tc("extension get qa")
    tc("extension status")
    project.write(f"{home}/knowledge-manifest.json", "{broken")
    tc("extension status", case="broken")
    rule = project.json("correction", "detect", "Never sleep in a retry test", "--store")
    project.tc("correction", "update", rule["corrections"][0]["id"], "--status", "approved")
    project.tc("correction", "route", rule["corrections"][0]["id"], "--skill", "webhooks")
    task = project.task("Retry the webhook", "--description", "A failing test; find the bug")

    save = "skill save ledger --description 'Use for money' --content '# Ledger' --keyword money"
    tc(f"{save} --path 'ledger/*.py' --tag finance --category backend")
    conflict(play, f"{save} --keyword cents")
    tc("skill evaluate --text 'retry the webhook' --file relay/send.py --recent-activity retry")
    tc("skill match 'retry the webhook' --touched-files relay/send.py")
    tc(f"skill match 'retry the webhook' --touched-files relay/send.py --task {task} --dynamic")
    tc("skill get webhooks")
    tc("skill list")
    tc("skill search webhook")
    tc("skill sources")
    tc("skill index --to ../index")
    tc("skill clear-cache")
    tc("agent list")
    tc(f"agent show me --task {task}")
    tc("agent show ta --lean")
    tc(f"agent show qa --task {task}")
    tc(f"agent context me --task {task}")
    tc(f"agent context ta --task {task}")

    not_found(play, "skill get nope", "agent show nope", "agent context nope")
    not_found(play, "extension get nope", "knowledge get nope.md")
    invalid(play, "skill match --file nope.txt")
    invalid(play, "knowledge get ../../outside.md", "skill save ../x --description D --content C")
    refused(play, "skill save keys --description D --content")


@chapter
def suggestions(play):
    for number, rule in enumerate(RULES):
        play.project.write(
            f".copilot/memories/money-{number}.md", f"---\ntype: lesson\n---\n{rule}"
        )
    play.tc("skill extract")
    name = play.tc("skill suggestions")[0]["id"]
    play.tc(f"skill preview {name}")
    play.tc(f"skill reject {name} --reason Obvious")
    play.tc("skill suggestions --status all")
    add_skill(play.project)
    conflict(play, f"skill approve {name} --name webhooks")
    play.tc(f"skill approve {name} --name money")
    conflict(play, f"skill reject {name}")
    not_found(play, *(f"skill {verb} nope" for verb in ("preview", "approve", "reject")))


@chapter
def corrections(play):
    tc, project = play.tc, play.project
    add_skill(project)
    task = project.task()
    project.commit_all()

    def detect(text):
        line = f"correction detect '{text}' --store --agent me --task {task} --previous-output npm"
        return tc(line)["corrections"][0]["id"]

    tc("correction detect 'What time is it?'", case="none")
    rule = detect("No, use pnpm instead of npm")
    tc(f"correction route {rule} --skill webhooks --dry-run")
    conflict(play, f"reflect undo {rule}")
    tc(f"correction update {rule} --status approved")
    tc(f"correction route {rule} --skill webhooks")
    conflict(play, f"correction update {rule} --status rejected")
    rival = detect("No, use npm instead of pnpm")
    tc(f"correction route {rival} --skill webhooks --dry-run")
    tc(f"correction update {rival} --status rejected --reason Mistaken")
    tc("correction list")
    tc("correction stats")

    talk = add_transcript(play, "one", "Never sleep in a test", "No, use pnpm instead of npm")
    tc(f"reflect session {talk}")
    tc(f"reflect session {talk} --accept all")
    tc(f"reflect session {talk}")
    other = add_transcript(play, "two", "No, use npm instead of pnpm in the relay")
    tc(f"reflect session {other} --dry-run")
    tc("reflect on")
    tc(f"reflect session {add_transcript(play, 'three', 'I prefer tabs over spaces')}")
    tc("reflect status")
    tc("reflect off")
    tc("reflect digest")
    tc("reflect undo")
    tc("reflect fold webhooks")
    tc("learn 'Sign every payload' --skill webhooks")
    tc("learn 'Sign every payload' --skill webhooks --accept")
    tc("learn 'Fetch with the client' --forbid-command '^curl ' --forbid-text urlopen --warn")

    not_found(play, "correction update nope --status approved", "correction route nope")
    not_found(play, "reflect undo nope", "reflect fold nope", "reflect session nope")
    invalid(play, f"correction update {rival} --status odd", "correction list --status odd")


@chapter
def protocol(play):
    tc, project = play.tc, play.project

    def finish(agent, kind, content="Done."):
        product = ("--agent", agent, "--type", kind, "--title", "Result", "--content", content)
        project.tc("wp", "store", "--task", task, *product)

    tc("route 'eco: fix: the login crashes on a wrong password' --files 3")
    tc("route 'Add a settings page with oauth tokens' --with sec --verbose")
    tc("route 'eco: opus: fix: add: the crash'")
    tc("route hmm", case="unclear")
    tc("protocol start hmm", fails="unclear")
    task = tc("protocol start 'Refactor the queue' --technical --reviewer opus")["task_id"]
    conflict(play, "protocol next", "protocol approve", "protocol change --feedback More")
    conflict(play, "protocol back", f"protocol start 'Refactor it' --technical --task {task}")
    finish("ta", "architecture")
    tc("protocol next")
    tc("protocol status")
    tc("protocol list")
    tc(f"preflight {task}", fails="stop")
    tc("protocol change --feedback 'Name the risks'")
    finish("ta", "architecture")
    tc("protocol next")
    tc("protocol approve")
    conflict(play, "protocol skip")
    tc("protocol back --feedback Again")
    finish("ta", "architecture")
    tc("protocol next")
    tc("protocol skip")
    finish("cr", "review", "- [high] relay.py:40: the retry never stops\n- [low] A name is vague")
    finish("qa", "review", "- [medium] relay.py:41: a retry never stops after any timeout")
    tc(f"protocol findings {task}")

    task = tc("protocol start 'Add a settings page' --experience --skip-uxd --skip-uids")["task_id"]
    finish("sd", "specification")
    tc(f"protocol next {task}")
    project.commit_all()
    # Two branches decide differently, so the merge sets one move aside.
    other = project.worktree("other")
    other.tc("protocol", "skip", task)
    other.commit_all()
    tc(f"protocol approve {task}")
    project.commit_all()
    project.git("merge", "-q", "other")
    finish("ta", "architecture")
    tc(f"protocol next {task}")
    tc(f"protocol status {task}")
    tc("protocol list --all")
    project.write("stray.py", "x = 1\n")
    project.write("relay.py", "x = 1\n")
    planned = project.task("Retry", "--metadata", '{"files": ["relay.py"]}')
    tc(f"preflight {planned} --agent me")

    verbs = ("status", "next", "approve", "skip", "back", "findings")
    not_found(play, *(f"protocol {verb} nope" for verb in verbs))
    not_found(play, "protocol change nope --feedback F", "preflight nope")
    not_found(play, "protocol start 'Refactor it' --technical --task nope")
    refused(play, "protocol start --technical")


@chapter
def streams(play):
    tc, project = play.tc, play.project

    def planned(stream, *after):
        metadata = {"streamId": stream, "streamName": "Part", "files": ["shared.py"]}
        return {"title": stream, "agent": "me", "metadata": {**metadata, "dependencies": after}}

    def work(stream):
        tree = Project(project.root / ".claude/worktrees" / stream)
        task = tree.json("task", "next", "--stream", stream, "--claim", "--agent", "me")["id"]
        tc("orchestrate status")
        tc("watch")
        tree.tc("task", "update", task, "--status", "completed")
        tree.write("shared.py", f"name = '{stream}'\n")
        tree.commit_all()
        return tree

    plan = {"prd": {"title": "Shop"}, "tasks": [planned("a"), planned("b"), planned("c", "a")]}
    tc("orchestrate generate --file -", stdin=json.dumps(plan))
    conflict(play, "orchestrate start")
    tc("orchestrate start --commit --allow-overlap")
    project.task("In no stream")
    project.commit_all()
    work("a").write("unsaved.py", "x = 1\n")
    tc("orchestrate merge")
    work("b")
    conflict(play, "orchestrate merge b")

    edit = {"type": "tool_use", "name": "Edit", "input": {"file_path": "relay.py"}}
    row = {"type": "assistant", "message": {"content": [edit]}}
    transcript = project.write("../session.jsonl", json.dumps(row) + "\n")
    host = {"model": {"id": "claude-sonnet-4-5"}, "context_window": {"total_input_tokens": 1200}}
    event = json.dumps({**host, "transcript_path": str(transcript)})
    tc("statusline --stream c --files", stdin=event)
    tc("statusline", stdin="{}")
    play.process("statusline", case="host", stdin=event)

    not_found(play, *(f"orchestrate {verb} nope" for verb in ("start", "status", "merge")))
    not_found(play, "watch --stream nope")
    invalid(play, "orchestrate generate {}")


@chapter
def history(play):
    tc, project = play.tc, play.project
    project.write("send.py", "tries = 1\n")
    cited = ("--type", "lesson", "--content", "It tries once", "--cite", "send.py")
    project.tc("memory", "store", *cited)
    old = project.json("memory", "store", "--type", "decision", "--content", "Use Redis")["id"]
    task, untouched = project.task("Retry"), project.task("Alert")
    project.commit_all()
    base = project.git("rev-parse", "HEAD")

    project.write("send.py", "tries = 5\n")
    project.write(".copilot/config.yml", "format: 1\nguard:\n  max_file_mb: 1\n")
    project.write(".copilot/notes.txt", "Loose\n")
    add_skill(project)
    project.write(".copilot/patterns/clock.md", "---\ntarget: project\n---\nUse a fake clock\n")
    project.tc(
        "memory", "store", "--type", "decision", "--content", "Use rows", "--supersedes", old
    )
    project.tc("prd", "create", "--title", "Delivery")
    project.tc("task", "update", task, "--status", "completed", "--notes", "Done")
    project.task("Prune", "--depends-on", untouched, "--parent", task)
    product = ("--type", "implementation", "--title", "Retries", "--content", "Five.")
    project.tc("wp", "store", "--task", task, *product)
    tc("commit --message 'Plan the retries'")
    tc("commit", case="nothing")
    project.commit_all()
    tc(f"diff {base}..HEAD")
    tc(f"history {task}")
    project.tc("task", "update", task, "--title", "Retry twice")
    tc(f"history {task}")
    conflict(play, f"restore {task} --from {base}")
    tc(f"restore {task} --from {base} --force")
    project.commit_all()
    (project.root / project.json("task", "create", "--title", "Uncommitted")["path"]).unlink()
    tc("restore --lost", case="lost")

    tc("export")
    tc("export ../backup.jsonl", case="file")
    rows = [
        {"id": task, "title": "Taken id", "created": "2020-01-01"},
        {"id": "old-2", "title": "Keys", "text": made_up_aws_key(), "depends_on": ["old-2"]},
    ]
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    tc("import -", stdin=lines)
    tc("import -", stdin=f"{lines}{{broken\n", fails="skipped")
    project.write(".copilot/tasks/link.md", "---\ntitle: Link\ndepends_on: [nope]\n---\n")
    tc("lint")
    project.write(".git/MERGE_HEAD", f"{base}\n")
    conflict(play, "commit")
    (project.root / ".git/MERGE_HEAD").unlink()
    project.write(".copilot/tasks/broken.md", "---\ntitle: Broken\nstatus: odd\n---\n")
    tc("lint", fails="problems")
    invalid(play, "commit")
    project.write(".copilot/tasks/unclosed.md", "---\ntitle: Unclosed\n")
    tc("diff HEAD", case="unreadable")
    project.write(".copilot/large.txt", bytes(11 * 2**20))
    tc("export ../backup.jsonl", fails="left-out")
    not_found(play, "diff nope..HEAD", "history nope", f"restore nope --from {base}", "import nope")


@chapter
def guard(play):
    tc, project = play.tc, play.project
    tc("guard status", case="none")
    tc("guard install")
    tc("guard status")
    tc("guard uninstall")
    tc("guard command ls")
    tc("guard command 'git reset --hard'", fails="blocked")
    tc("guard command --here ls", case="here")
    draft = project.write("draft.txt", "Not committed\n")
    removal = {"tool_name": "Bash", "tool_input": {"command": "rm draft.txt"}}
    project.tc("hook", "agent", stdin=json.dumps({"hook_event_name": "PreToolUse", **removal}))
    draft.unlink()
    tc("guard undo --list", case="list")
    tc("guard undo")
    not_found(play, "guard undo nope")
    tc("guard scan")
    tc("hook pre-commit")
    project.write("keys.py", f"key = '{made_up_aws_key()}'\n")
    project.write("picture.png", b"\x89PNG\0\0\0")
    project.git("add", "-A")
    finding = tc("guard scan --staged", fails="blocked")["findings"][0]
    tc("guard scan --format sarif", fails="sarif")
    tc("hook pre-commit", fails="blocked")
    play.process("hook pre-commit", case="from-git")
    call = {"tool_name": "Bash", "tool_input": {"command": "git reset --hard"}}
    event = {"hook_event_name": "PreToolUse", "cwd": str(project.root), **call}
    play.process("hook agent", case="denial", stdin=json.dumps(event))
    project.task()
    play.process("hook agent", case="brief", stdin='{"hook_event_name": "SessionStart"}')
    tc(f"guard allow {finding['fingerprint']} --reason Revoked")
    invalid(play, "guard allow odd --reason Revoked")
    not_found(play, "guard scan nope.py", "guard scan --range nope..HEAD", "hook nope")
    for name in ("pre-commit", "pre-commit.before-copilot-git"):
        project.write(f".git/hooks/{name}", "#!/usr/bin/env python3\n").chmod(0o755)
    tc("guard install", fails="incomplete")


@chapter
def set_up(play):
    tc, project = play.tc, play.project
    # `doctor` tries the first copilot-git on PATH.
    scripts = sysconfig.get_path("scripts")
    play.fixture("monkeypatch").setenv("PATH", scripts, prepend=os.pathsep)
    tc("version")
    tc("completion bash")
    tc("init --no-model")
    tc("doctor --no-model", once=True)
    project.write("pyproject.toml", '[project]\nname = "shop"\ndependencies = ["flask"]\n')
    project.write("README.md", "# Shop\n")
    project.write("shop/main.py", "import flask\n")
    project.git("add", "-A")
    tc("map")
    conflict(play, "map")
    tc("install --host claude --host cursor --no-model")
    tc("uninstall --host claude")
    project.write(".mcp.json", "{broken")
    tc("install --host claude --no-model --no-hooks", fails="unreadable")
    project.write(".copilot/tasks/broken.md", "---\ntitle: Broken\nstatus: odd\n---\n")
    tc("doctor --no-model", fails="unhealthy", once=True)


@chapter
def model(play):
    play.tc("model status", case="none")
    play.fixture("encoder_installed")
    play.tc("model status")
    play.tc("model fetch")


@chapter
def tools(play):
    add_skill(play.project)
    add_knowledge(play.project)
    play.project.write("send.py", "tries = 1\n")
    play.project.commit_all()
    play.process("mcp", case="closed-input")
    with started(play.project.root) as server:
        tool = functools.partial(play.tool, server)
        memory_tools(tool, play.project)
        task_tools(tool, play.project)
        correction_tools(tool)
        skill_tools(tool)
        tool("health_check")


def memory_tools(tool, project):
    tool("initiative_update", fails="not-found", currentFocus="Retries")
    tool("initiative_start", name="Webhooks", goal="Lose no event")
    lists = ("decisions", "lessons", "completed", "inProgress", "blocked")
    tool(
        "initiative_update",
        **{name: [f"One of the {name}"] for name in lists},
        keyFiles=["send.py"],
        activePrdIds=[project.json("prd", "create", "--title", "Delivery")["id"]],
        currentFocus="Retries",
        nextAction="Backoff",
        resumeInstructions="Half done",
    )
    tool("initiative_get", mode="full")
    tool("initiative_slim")
    tool("pause", summary="Half done")
    text = "Webhooks arrive out of order when the queue"
    old = tool("memory_store", content=f"{text} retries", type="lesson")["id"]
    details = {"tags": ["relay"], "metadata": {"agentId": "me"}, "cites": ["send.py"]}
    new = tool("memory_store", content=f"{text} lags", type="lesson", supersedes=[old], **details)
    tool("memory_store", content=f"{text} lags badly", type="lesson")
    project.write("send.py", "tries = 5\n")
    tool("memory_get", id=new["id"])
    tool("memory_get", id=old)
    tool("recall", files=["send.py"])
    tool("why", path="send.py:1")
    tool("memory_list")
    tool("memory_search", query="webhooks order")
    tool("search", query="webhooks order")
    tool("memory_update", id=new["id"], tags=["queue"])
    tool("memory_delete", id=old)
    tool("initiative_complete", summary="Shipped")
    for name in ("memory_get", "memory_delete"):
        tool(name, fails="not-found", id="nope")
    tool("memory_store", fails="invalid", content="Text", type="odd")
    tool("memory_store", fails="secret", content=made_up_aws_key(), type="lesson")


def task_tools(tool, project):
    prd = project.json("prd", "list")[0]["id"]
    project.tc("stream", "create", "--name", "relay", "--prd", prd)
    first = tool("task_create", title="Design")["id"]
    links = {"prd": prd, "stream": "relay", "dependsOn": [first]}
    task = tool("task_create", title="Retry", description="Backoff", agent="me", **links)["id"]
    tool("task_claim", fails="conflict", id=task, agent="me")
    tool("task_update", id=first, status="completed")
    tool("task_claim", id=task, agent="me")
    tool("task_claim", case="none", agent="me")
    tool("task_update", id=task, notes="Add jitter")
    product = {"type": "implementation", "title": "Retries", "content": "Five.", "agent": "me"}
    tool("work_product_get", id=tool("work_product_store", taskId=task, **product)["id"])
    tool("task_get", id=task)
    tool("task_list")
    tool("agent_start", name="me", taskId=task)
    tool("agent_finish", name="me", taskId=task, title="Retries", content="Five.", verdict="pass")
    for name in ("task_get", "task_claim", "work_product_get"):
        tool(name, fails="not-found", id="nope")


def correction_tools(tool):
    context = {"agentId": "me", "previousAgentOutput": "npm", "autoStore": True}
    found = tool("correction_detect", userMessage="No, use pnpm instead of npm", **context)
    rule = found["corrections"][0]["id"]
    tool("correction_route", correctionId=rule, forceTarget="skill", forceTargetId="webhooks")
    tool("correction_apply", fails="conflict", correctionId=rule)
    tool("correction_update", correctionId=rule, status="approved")
    tool("correction_apply", correctionId=rule)
    tool("correction_list")
    tool("correction_stats")
    tool("learn", rule="Sign every payload")
    tool("correction_route", fails="not-found", correctionId="nope")


def skill_tools(tool):
    work = {"files": ["relay/send.py"], "text": "retry the webhook"}
    tool("skill_evaluate", **work)
    tool("skill_evaluate", case="details", showDetails=True, **work)
    tool("skill_auto_detect", **work)
    tool("skill_save", name="ledger", description="For money", content="# L", keywords=["money"])
    tool("skill_get", name="webhooks")
    tool("skill_search", query="webhook")
    for name in ("skill_list", "skill_discover", "skill_cache_clear", "skills_hub_status"):
        tool(name)
    tool("knowledge_search", query="refund", includeContent=True)
    tool("knowledge_get", path="refunds.md")
    tool("extension_get", agent="me")
    tool("extension_list")
    tool("manifest_status")
    tool("skill_get", fails="not-found", name="nope")
    tool("knowledge_get", fails="not-found", path="nope.md")


@chapter
def python(play):
    call = play.call
    call(copilot_git.open, play.folder, fails="no-store")
    call(copilot_git.Project, play.project.root)
    project = call(copilot_git.open, play.project.root)
    assert project.root == play.project.root.resolve()
    play.project.write("send.py", "tries = 1\n")
    prd = call(project.create_prd, "Delivery", description="Short", content="Long").id
    play.project.tc("stream", "create", "--name", "relay", "--prd", prd)
    play.project.tc("initiative", "start", "--name", "Webhooks", "--goal", "Lose no event")
    progress = ("decision", "lesson", "completed", "in-progress", "blocked", "focus", "next")
    options = [f"--{name}=One {name}" for name in progress]
    play.project.tc("initiative", "update", *options, "--key-file=send.py", f"--prd={prd}")
    call(project.get_initiative)
    play.project.tc("initiative", "update", "--summary", "Retries work")
    call(project.list_sessions)

    first = call(project.create_task, "Design").id
    product = {"type": "architecture", "title": "Retries", "content": "Five.", "agent": "ta"}
    spec = call(project.store_work_product, first, **product).id
    call(project.get_work_product, spec)
    links = {"prd": prd, "stream": "relay", "depends_on": [first], "specifications": [spec]}
    details = {"description": "Backoff", "agent": "me", "metadata": {"size": 1}}
    parent = project.create_task("Reliability", priority=3).id
    task = call(project.create_task, "Retry", parent=parent, **links, **details).id
    call(project.claim_task, task, "me", fails="conflict")
    call(project.update_task, first, status="completed")
    call(project.next_task, stream="relay")
    call(project.claim_next_task, stream="relay", agent="me")
    call(project.next_task, stream="relay", case="none")
    call(project.claim_task, task, "me")
    call(project.update_task, task, priority=1)
    call(project.add_note, task, "Add jitter", agent="me")
    call(project.get_task, task)
    call(project.list_tasks)
    call(project.release_task, task)
    call(project.delete_task, project.create_task("Made by mistake").id)

    text = "Webhooks arrive out of order when the queue"
    old = call(project.store_memory, f"{text} retries", type="lesson").id
    details = {"tags": ["relay"], "metadata": {"size": 1}, "cites": ["send.py"]}
    new = call(project.store_memory, f"{text} lags", type="lesson", supersedes=[old], **details)
    call(project.store_memory, f"{text} lags badly", type="lesson")
    call(project.get_memory, new.id)
    call(project.get_memory, old)
    call(project.recall, files=["send.py"])
    call(project.why, "send.py:1")
    call(project.learn, "Sign every payload", applies_to=["send.py"])
    mine = project.store_memory("I use tabs", type="context", scope="global", pin=True)
    call(project.share_memory, mine.id)
    call(project.list_memories, with_superseded=True)
    call(project.search, "webhooks order")
    call(project.commit, "Plan the retries")
    for method in (project.get_task, project.get_memory, project.get_work_product):
        call(method, "nope", fails="not-found")
    call(project.create_task, "Retry", priority=9, fails="invalid")
    call(project.store_memory, made_up_aws_key(), type="lesson", fails="secret")

    line = call(copilot_git.Statusline, task, "Retry", "relay")
    call(line.update_state, "in_progress", 50)
    call(line.update_state, "odd", fails="invalid")
    call(line.update_model, "sonnet")
    call(line.update_tokens, 1200)
    call(line.add_file, "send.py")
    call(line.render)


@chapter
def recall(play):
    play.project.write("send.py", "def send(): ...\n")
    play.tc("memory store --type lesson --content 'Sign each attempt' --cite send.py", case="cited")
    play.tc("recall --file send.py")
    play.tc("why send.py:1")
    invalid(play, "recall --file ../elsewhere.py")


@chapter
def agent_turns(play):
    tc, call, project = play.tc, play.call, play.project
    project.write(".claude/agents/billing.md", "---\ndescription: Knows the ledger\n---\n")
    tc("agent list")
    tc("route 'fix typo in README'")
    task = tc("protocol start 'fix typo in README' --quick")["task_id"]
    tc(f"agent start me --task {task}")
    conflict(play, f"agent start qa --task {task}")
    made = tc(f"agent finish me --task {task} --title Typo --content Done --verdict fail")
    tc(f"wp get {made['workProductId']}")
    conflict(play, "protocol next")
    task, python = project.task(), copilot_git.open(project.root)
    tc(f"agent start ta --task {task}")
    tc(f"agent finish ta --task {task} --title Plan --content Split --to me")
    call(python.start_agent, "me", task=task)
    call(python.finish_agent, "me", task=task, title="Split", content="Done", to="qa")
