# Runners of GitHub's that are newer than the actionlint in scripts/lint-workflows.
self-hosted-runner:
  labels: [macos-26]
