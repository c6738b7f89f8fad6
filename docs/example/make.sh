#!/bin/sh
# Makes .copilot-example/ with the real commands: `make example`.
# It is the store of relay, a small webhook sender whose code is in the folder beside this script.
set -eu

example=$(cd "$(dirname "$0")" && pwd)
target=$example/../../.copilot-example
. "$example/scratch.sh"

# Runs a command that makes a record, and prints the record's id.
new() {
    answer=$(tc "$@" --json) || exit
    printf '%s\n' "$answer" | grep -oE '"id": "[^"]+"' | head -n 1 | cut -d '"' -f 4
}

tc init --no-model --no-hooks

# The plan
tc initiative start --name "Reliable webhooks" \
    --goal "No payment event is lost when a receiver is down for up to an hour."
prd=$(new prd create --title "At-least-once delivery" \
    --description "Keep each event until its receiver accepts it" --file - <<'TEXT'
## Problem
An event is sent once, inside the request that caused it. If the receiver is deploying at that
moment, the shop never hears that an order was paid.

## Requirements
- An event survives a restart of relay.
- A failed delivery is retried for at least an hour.
- An event that still fails is kept, and raises an alert.

## Out of scope
Delivery in order, and exactly once.
TEXT
)
tc stream create --name delivery --prd "$prd"
tc stream create --name operations --prd "$prd"
outbox=$(new task create --title "Keep events in an outbox table" --prd "$prd" --stream delivery \
    --priority 0 --agent ta --description "Choose where an event waits, and add the schema.")
retry=$(new task create --title "Retry failed webhooks" --prd "$prd" --stream delivery \
    --priority 1 --agent me --depends-on "$outbox" --metadata '{"files": ["relay/delivery.py"]}' \
    --description "Retry after a timeout, a 429 or a 5xx. Any other 4xx is final.")
tc task create --title "Alert on dead letters" --prd "$prd" --stream operations --agent "do" \
    --depends-on "$retry" --description "Page when an event has used its last attempt."
pruning=$(new task create --title "Prune delivered events" --prd "$prd" --stream operations \
    --priority 3 --agent me --description "The outbox grows by one row for each event.")
tc task update "$pruning" --status blocked --notes "How long must delivered events be kept?"

# The first task, from claim to completion
first=$(new memory store --type decision --title "Queue events in Redis" \
    --content "Queue events in a Redis list, since Redis is deployed already.")
tc task claim "$outbox" --agent ta
tc wp store --task "$outbox" --agent ta --type architecture --title "Outbox design" --file - <<'TEXT'
The payment and its event are written in one transaction. A worker takes the rows that are due with
`FOR UPDATE SKIP LOCKED`, so several workers can run at once.

## Decisions
- PostgreSQL, not Redis: a crash between the commit and the push would lose the event.
- Backoff is a time in `next_attempt_at`, so no worker sleeps.

## Risks
- A worker that dies after sending repeats the event. Receivers must ignore an id they have seen.
TEXT
tc handoff --task "$outbox" --from ta --to me --context "Schema is in migrations/001_outbox.sql"
tc task update "$outbox" --status completed
tc task note "$retry" "Spread the delays with jitter, or all events return at once." --agent ta

# What was learned on the way
tc memory store --type decision --title "Queue events in PostgreSQL" --supersedes "$first" \
    --tag storage --cite migrations/001_outbox.sql \
    --content "Events wait in the outbox table, written in the payment's own transaction."
tc memory store --type lesson --title "Sign each attempt anew" --tag signing \
    --cite relay/signing.py:7-8 \
    --content "Receivers refuse a timestamp over five minutes old, so a retry needs a new signature."
tc memory store --type context --title "send() tries once" --cite relay/delivery.py:11-15 \
    --content "send() tries once, and raises on a timeout or any 4xx or 5xx."
tc reflect proposals - --apply <<'TEXT'
[{"title": "Receivers may send Retry-After", "inbox": true, "confidence": 0.5,
  "body": "Seen on one 429 in staging. Not known whether other receivers send it."}]
TEXT
tc skill save webhook-delivery --keyword webhook --keyword retry --path "relay/*.py" \
    --description "Use when changing how relay sends, signs or retries a webhook." --file - <<'TEXT'
# Webhook delivery

1. Sign the bytes that are sent. JSON that is parsed and written again has another signature.
2. Keep an event's id the same on every attempt.
3. Log the receiver's status and the event's id, never the body.
TEXT
tc memory store --type context --pin --content "An event's body holds payment data: never log it."

# What people corrected. The second rule has a check, which the hooks enforce.
tc learn "In a retry test, use a fake clock and never sleep" --skill webhook-delivery \
    --accept --no-commit
tc learn "Give every request a timeout of TIMEOUT_SECONDS" --for 'relay/*.py' \
    --forbid-text 'timeout=None' --accept --no-commit

tc initiative update --focus "Retries" --next "Add backoff to send()" \
    --completed "Outbox schema" --key-file relay/delivery.py \
    --summary "The outbox is designed and its table exists. Nothing retries yet."
tc lint

rm -rf "$target"
cp -R .copilot "$target"
