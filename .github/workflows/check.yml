# Tests on each platform, and builds its wheel and its archive. Nothing is published.
name: Check

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test-and-build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust and the builders
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
          pip install --requirement .release/requirements.txt
      - name: Test
        run: cargo test --workspace --locked --no-fail-fast
      - name: Build the wheel and the archive
        run: python .release/build.py
      - name: Use the wheel
        run: |
          pip install --no-index dist/*.whl
          bash .ci/walk-through seaglass
      - uses: actions/upload-artifact@v4
        with:
          name: seaglass-${{ matrix.system }}
          path: dist
