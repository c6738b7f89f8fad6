# Checks each pull request's records and commits, puts `tc diff` on the run's summary page, and
# annotates the changed lines with the decisions and lessons that cite them.
# Copy this file to .github/workflows/copilot-git.yml and set COPILOT_GIT_SOURCE below.
name: copilot-git

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      # Where pip finds copilot-git, which is not on PyPI: git+https://HOST/OWNER/REPO@COMMIT, or
      # the URL of a wheel. Write it here, or set a repository variable of this name.
      COPILOT_GIT_SOURCE: ${{ vars.COPILOT_GIT_SOURCE }}
      # `true` fails a pull request that leaves a memory stale or adds a contradiction.
      COPILOT_GIT_CHECK: ${{ vars.COPILOT_GIT_CHECK }}
      # A branch's name is someone else's text, so it reaches the shell only as a variable.
      RANGE: refs/remotes/origin/${{ github.base_ref }}..${{ github.event.pull_request.head.sha }}
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      # Before the checkout, so that no file of the pull request can take part.
      - name: Install copilot-git
        run: |
          if [ -z "$COPILOT_GIT_SOURCE" ]; then
            echo "::error::Set COPILOT_GIT_SOURCE to the git URL or wheel to install copilot-git from."
            exit 1
          fi
          python -m pip install --quiet -- "$COPILOT_GIT_SOURCE"

      - id: checkout
        uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Check the records
        run: copilot-git lint

      - name: Scan every commit, under the base branch's guard settings
        if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
        run: copilot-git guard scan --range "$RANGE" --format github

      - name: Publish the summary
        if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
        run: copilot-git diff "$RANGE" --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Annotate the changed lines, and check the memories if asked to
        if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
        run: |
          if [ "$COPILOT_GIT_CHECK" = true ]; then
            copilot-git diff "$RANGE" --format github --check
          else
            copilot-git diff "$RANGE" --format github
          fi
