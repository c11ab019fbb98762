name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      CARGO_INCREMENTAL: 0
      HEIRLOOM_MODEL_DIR: ${{ github.workspace }}/target/models
      HEIRLOOM_BIN: ${{ github.workspace }}/target/debug/heirloom${{ startsWith(matrix.os, 'windows') && '.exe' || '' }}
      PYTHONUTF8: 1
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Run the Rust tests
        run: cargo test --workspace --features heirloom-python/module --locked --no-fail-fast
      - name: Run the Python tests, in process and through a server
        if: ${{ !cancelled() }}
        run: |
          cargo build --workspace --features heirloom-python/module --bins --locked
          "$HEIRLOOM_BIN" demo
          python -m pip install --constraint clients/python/tests/requirements.txt \
            './clients/python[langgraph]' anthropic maturin openai pytest
          maturin build --manifest-path crates/python/Cargo.toml --profile dev --strip --out target/wheels
          python -m pip install target/wheels/*.whl
          cd clients/python
          python -m pytest --ignore tests/test_examples.py --ignore tests/test_mem0.py
