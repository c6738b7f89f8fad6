#!/bin/sh
# Installs the agent clients into .test-tools/ for tests/real_client, and the tools that isolate them.
set -eu
cd "$(dirname "$0")/.."
PATH="$PATH:/usr/sbin:/sbin"

missing=
command -v npm >/dev/null || missing="$missing npm"
command -v ip >/dev/null || missing="$missing iproute2"
command -v unshare >/dev/null || missing="$missing util-linux"
if [ -n "$missing" ]; then
  if [ "$(id -u)" = 0 ]; then as_root=; else as_root="sudo -n"; fi
  $as_root apt-get update -qq
  # shellcheck disable=SC2086
  $as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends $missing >/dev/null
fi

install() {
  npm install --prefix ".test-tools/$1" --no-audit --no-fund --silent "$2"
}
install claude-code @anthropic-ai/claude-code@2.1.358
install copilot @github/copilot@1.0.102
install codex @openai/codex@0.177.3
install gemini @google/gemini-cli@0.72.0
