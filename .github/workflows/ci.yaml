name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade test takes the last release from the history.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # The image's test runs bubblewrap as the image's user, which Ubuntu forbids by default.
      - run: sudo sysctl --write --ignore kernel.apparmor_restrict_unprivileged_userns=0
      # Only root can build the image without a container engine.
      - run: sudo --preserve-env env "PATH=$PATH" .ci/run

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build -t fluxward .
      - run: docker run --rm --read-only --cap-drop=ALL fluxward serve --help
