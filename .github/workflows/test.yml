name: Test

on:
  pull_request:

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
        include:
          - { os: ubuntu-latest, python: "3.11", require-browser: "1" }
          - { os: macos-latest, python: "3.12" }
          - { os: windows-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          python: ${{ matrix.python }}
      - run: python book.py test
        env:
          REQUIRE_BROWSER: ${{ matrix.require-browser }}
      - run: python book.py build
      - name: Run the core notebooks as Colab would, and install the wheel
        if: runner.os == 'Linux'
        run: .venv/bin/python -m pytest -m "install and not thorough"
