name: release

on:
  push:
    tags: ["v*"]
  # Started by hand, it builds and tries everything, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          # DuckDB's library is built for macOS 26.
          - { platform: macos-aarch64, runner: macos-26 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 25, cache: maven }
      - run: mvn --batch-mode package -pl dist -am -Dmaven.test.skip=true -Drekal.archive=true
      - name: Install the archive as a user does, and run the demo
        run: |
          home=$(mktemp -d)
          env -i HOME="$home" PATH=/usr/bin:/bin sh install.sh dist/target/rekal-*.tar.gz --demo | tee demo.txt
          # Only a model that loads gives this part.
          grep -q 'only meaning' demo.txt
        shell: bash
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist/target/rekal-*.tar.gz*
          if-no-files-found: error

  extension:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - run: npm ci --ignore-scripts && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v6
        with:
          name: extension
          path: editors/vscode/rekal.vsix
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [archive, extension]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with: { path: release, merge-multiple: true }
      - run: sha256sum --check ./*.sha256
        working-directory: release
      # This fails unless the tag and the version in pom.xml agree.
      - run: scripts/formula release "${GITHUB_REF_NAME#v}" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" >release/rekal.rb
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes install.sh release/*
        env:
          GH_TOKEN: ${{ github.token }}
