name: Newest Claude Code

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  replay:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    defaults:
      run:
        shell: bash # with pipefail
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Install the sandbox
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap jq
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Replay the recordings
        run: |
          version=$(npm view @anthropic-ai/claude-code version)
          go run -tags realclient ./internal/dev/realclient/replay -client "$version" | tee replay.txt
      - name: Report the differences
        if: ${{ !cancelled() }}
        run: |
          { tail -n 1 replay.txt; echo; head -n 2000 replay.txt | sed 's/^/    /'; } >>"$GITHUB_STEP_SUMMARY"
