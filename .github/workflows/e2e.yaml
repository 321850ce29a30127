name: End to end

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  kind:
    name: kind, Kubernetes ${{ matrix.kubernetes }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # The oldest that takes the manifests unchanged, and the newest. A node image is made for one release of kind.
        include:
          - {kubernetes: v1.29.14, kind: v0.27.0}
          - {kubernetes: v1.37.0, kind: v0.33.0}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade starts from the last release in the history.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: make venv
      - name: Build this image and the last release's
        run: |
          docker build --tag fluxward:new .
          release=$(.venv/bin/python -c 'from tests.support.release import LAST_RELEASE; print(LAST_RELEASE)')
          git archive "$release" | docker build --tag fluxward:previous -
      - uses: helm/kind-action@v1
        with:
          version: ${{ matrix.kind }}
          node_image: kindest/node:${{ matrix.kubernetes }}
          cluster_name: kind
          config: tests/e2e/kind.yaml
          kubeconfig: ${{ runner.temp }}/kubeconfig
      - run: kind load docker-image fluxward:new fluxward:previous
      - run: make e2e KUBECONFIG="$RUNNER_TEMP/kubeconfig" IMAGE=fluxward:new PREVIOUS_IMAGE=fluxward:previous YES=1

  flux:
    name: Flux ${{ matrix.flux }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        # The oldest that has what every feature needs, and the newest.
        flux: [2.7.5, 2.9.4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: fluxcd/flux2/action@v2.9.4
        with:
          version: ${{ matrix.flux }}
      - run: .ci/fetch-flux "$RUNNER_TEMP/flux"
      - run: make venv && .venv/bin/python -m tests.support.programs
      - run: make test-flux FLUX_BIN="$RUNNER_TEMP/flux"
        env:
          # The flux command of that version, in place of the sandbox's own.
          FLUXWARD_FLUX: flux
