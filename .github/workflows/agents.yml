name: agents

# The agents change their files often, so rekal is tried with their latest versions twice a week.
on:
  schedule:
    - cron: "17 5 * * 1,4"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  latest:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      # This job runs programs that nobody has reviewed, so it leaves no token on disk and saves no cache.
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 25 }
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - run: sudo apt-get update && sudo apt-get install --yes tmux
      - name: Allow a network namespace, which Ubuntu denies to users
        run: |
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
          unshare --map-root-user --net ip link set lo up
      - run: mvn --batch-mode verify -pl dist -am -Pagents -Drekal.agents=latest
      - name: Fail if no test ran, or if one was skipped
        run: |
          grep '<completed>[1-9]' failsafe-summary.xml
          grep '<skipped>0<' failsafe-summary.xml
        working-directory: dist/target/failsafe-reports
      - name: Name the versions
        if: ${{ !cancelled() }}
        run: sed 's/^/- /' dist/target/agents/*/version | tee --append "$GITHUB_STEP_SUMMARY"
        shell: bash
      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: results
          path: |
            dist/target/agents/*/*results
            dist/target/failsafe-reports
