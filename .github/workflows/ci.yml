name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    env:
      MCPTEST_CACHE: /home/runner/mcptest-cache
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
          cache-dependency-path: "**/package-lock.json"
      - uses: actions/setup-python@v5
        id: python
        with:
          python-version: "3.12"
      - name: Put the runner's conda on PATH
        run: echo "$CONDA/condabin" >> "$GITHUB_PATH"
      # Virtualenvs link to the interpreter, and the hashed files pin the programs.
      - uses: actions/cache@v4
        with:
          path: ${{ env.MCPTEST_CACHE }}
          key: programs-${{ matrix.node }}-${{ steps.python.outputs.python-version }}-${{ hashFiles('provisioners/*/program/**', 'tests/support/tools.ts', 'tests/**/*.txt') }}
      - run: .ci/run
