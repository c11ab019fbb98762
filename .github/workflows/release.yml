# Builds the packages of a version tag, and attaches them to a draft release. It publishes to no registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux runners, since a package needs a C library as new as its builder's.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      PYTHONUTF8: 1
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the build tools
        run: |
          rustup toolchain install stable --profile minimal && rustup default stable
          python -m pip install --constraint clients/python/tests/requirements.txt hatchling maturin
      - name: Build the archive and the wheels
        run: python scripts/package.py --python dist
      - name: Use the wheels outside the checkout
        run: |
          python -m pip install dist/*.whl
          cd "$RUNNER_TEMP"
          heirloom demo
          python - <<'PYTHON'
          import heirloom
          memory = heirloom.open("memory.db").space("dana")
          memory.remember("The spare key is with Ilka")
          assert "Ilka" in memory.recall("who can let me in?")["hits"][0]["text"]
          PYTHON
      - uses: actions/upload-artifact@v6
        with:
          name: packages-${{ matrix.os }}
          path: |
            dist/*.tar.gz
            dist/*.whl
          if-no-files-found: error

  typescript:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm ci --ignore-scripts && npm pack
        working-directory: clients/typescript
      - uses: actions/upload-artifact@v6
        with:
          name: packages-typescript
          path: clients/typescript/*.tgz
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [build, typescript]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: artifacts
      - name: Create a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mkdir dist
          # Every platform builds the same client wheel.
          for file in artifacts/*/*; do cp "$file" dist/; done
          cd dist
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Heirloom $GITHUB_REF_NAME" \
            --notes "See CHANGELOG.md." ./*
