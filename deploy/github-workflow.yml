# Copy to .github/workflows/. It expects isaac-sim's source in third_party/isaac-sim, as a
# submodule, your scenarios in scenarios/, and your host built as ./host.
name: Robot scenarios
on: [push, pull_request]
jobs:
  scenarios:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - uses: actions/setup-go@v5
        with:
          go-version-file: third_party/isaac-sim/go.mod
          cache-dependency-path: third_party/isaac-sim/go.sum
      - run: go -C third_party/isaac-sim install ./cmd/isaac-sim
      - run: make host
      # Check 14, on the body hash, is skipped unless the host enters teleop after each HELLO. If yours waits
      # to be asked, say how before the --, such as --teleop-cmd './hostctl teleop {robot_id}'. The host must
      # also know the right hash: pass it '{body_hash}' or '{body}'.
      # --clock virtual puts the host on the robots' clock, so that runs are quick and a failure repeats.
      - run: isaac-sim test --suite host --clock virtual --junit results/suite.xml -- ./host --port '{pty}'
      - run: >-
          isaac-sim test scenarios/ --clock virtual --junit results/scenarios.xml --record results/recordings
          --failures results/failures -- ./host --port '{pty}'
      - uses: actions/upload-artifact@v4
        if: failure()
        with: {name: results, path: results}
