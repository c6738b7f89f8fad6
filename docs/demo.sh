#!/bin/sh
# What one agent learns reaches the next: the real commands, on a scratch copy of .copilot-example/.
# `make demo` runs it.
set -eu

example=$(cd "$(dirname "$0")/example" && pwd)
. "$example/scratch.sh"
cp -R "$example/../../.copilot-example" .copilot
git add .copilot
git commit --quiet --message "Plan reliable webhooks"

say() { printf '\n\n# %s\n' "$1"; }
show() {
    printf '\n$'
    for word in "$@"; do
        case $word in
            *" "* | *\\*) printf ' "%s"' "$word" ;;
            *) printf ' %s' "$word" ;;
        esac
    done
    printf '\n'
    "$@"
}
refused() {
    if show "$@" 2>&1; then
        echo "The guard did not refuse it." >&2
        exit 1
    fi
}

say "A fresh clone of relay, a small webhook sender. --no-model keeps this tour offline."
show tc init --no-model

say "An agent reads where work stands, and claims the next ready task."
show tc resume
show git switch --quiet --create retries
show tc task next --claim --agent me
task=$(tc task list --status in_progress | awk 'NR == 2 { print $1 }')

say "1. It changes the code, and stores a lesson that cites its line."
echo "RETRY_AFTER_MINUTES = (1, 4, 16, 64)" > relay/backoff.py
show tc memory store "The bank bans a sender that retries within a minute." --type lesson \
    --cite relay/backoff.py:1
show tc task update "$task" --status completed

say "You correct it once, and accept the rule that it proposes."
show tc learn "Log with the logger, not print" --forbid-text '\bprint\(' --accept

say "2. A reviewer sees what the branch taught the agents, and merges it."
show tc diff
git add .
git commit --quiet --message "Retry failed webhooks"
git switch --quiet main
show git merge --quiet retries

say "3. Another agent opens relay/backoff.py. Its host calls our hook, which tells the model:"
echo '{"hook_event_name": "PreToolUse", "tool_name": "Read",
       "tool_input": {"file_path": "relay/backoff.py"}}' | tc hook agent |
    python -c 'import json, sys; print(json.load(sys.stdin)["hookSpecificOutput"]["additionalContext"])'

say "4. It adds a print() all the same, and the rule stops the commit."
echo "print(RETRY_AFTER_MINUTES)" >> relay/backoff.py
refused git commit --all --message "Debug the retries"

say "5. It edits the cited line instead, and the lesson is marked stale."
echo "RETRY_AFTER_MINUTES = (0.5, 4, 16, 64)" > relay/backoff.py
show tc diff

say "A secret never enters the store. This one is made up on the spot."
key="AKIA$(LC_ALL=C tr -dc 'A-Z' < /dev/urandom | head -c 13)374"
refused tc memory store "The bucket key is $key"
