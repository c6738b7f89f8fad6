# The hooks read git's index and commits themselves, so they take no file names.
- id: copilot-git
  name: copilot-git guard
  description: Block secrets, sensitive files, catastrophic commands and broken records.
  entry: copilot-git hook pre-commit --even-without-store
  language: python
  pass_filenames: false
  always_run: true
  # Without this, a hook that passes is not heard: it lists the memories that go stale.
  verbose: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"

- id: copilot-git-message
  name: copilot-git guard (message)
  description: Block secrets in the commit message.
  entry: copilot-git hook commit-msg --even-without-store
  language: python
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"

- id: copilot-git-push
  name: copilot-git guard (push)
  description: Block secrets in any commit of a push.
  entry: copilot-git hook pre-push --even-without-store
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
