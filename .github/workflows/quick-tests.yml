# The quick tests on three systems. This file has never run: the project is tested on Linux, by .ci/run.
name: Quick tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      PYTHONUTF8: "1"
    defaults:
      run:
        shell: bash
    steps:
      # The examples and the pinned files are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install "pip>=25.1"
      - run: >-
          python -m pip install --group test
          --editable ".[agent,langchain,mcp,openai-agents,postgres,pydantic-ai,tables]"
      # With CI set, a test that lacks Tesseract would fail instead of being skipped.
      - run: env -u CI python -m pytest -n auto -m "not browser and not services and not host_env and not slow"
