name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install as a user would
        run: python install.py
      - name: Install Praat
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends praat
      - name: Test
        # The tests that drive a browser or Praat's windows are written for Debian's builds, and run in .ci/run.
        run: |
          python -m pip install -e ".[test]"
          python -m pytest -n 2 --ignore tests/test_praat_window.py -k "not browser"
