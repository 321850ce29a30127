# What the real Flux Operator made of the sets in resource_sets.py.
blocks: {}
broken-output: BuildFailed
by-name: {}
by-selector:
  selected-eu:
    data: {}
    labels:
      resourceset.fluxcd.controlplane.io/name: by-selector
first-stands:
  own-a:
    data: {}
    labels:
      resourceset.fluxcd.controlplane.io/name: first-stands
      team: shop
  shared:
    data:
      app: a
    labels:
      resourceset.fluxcd.controlplane.io/name: first-stands
      team: shop
functions: {}
in-two-steps: BuildFailed
missing-input: BuildFailed
permuted:
  a-eu-1365313374:
    data: {}
    labels:
      resourceset.fluxcd.controlplane.io/name: permuted
  b-eu-1366034271:
    data: {}
    labels:
      resourceset.fluxcd.controlplane.io/name: permuted
quoting:
  quoting:
    data:
      colon: 'a: 42'
      hash: '"42" # x'
      lines: 'one 3

        two

        '
      long: word word word word word word word word word word word word word word 42 end
      quoted: '3'
    labels:
      resourceset.fluxcd.controlplane.io/name: quoting
steps:
  one-a:
    data: {}
    labels:
      resourceset.fluxcd.controlplane.io/name: steps
  one-b:
    data: {}
    labels:
      resourceset.fluxcd.controlplane.io/name: steps
  two-a:
    data: {}
    labels:
      resourceset.fluxcd.controlplane.io/name: steps
  two-b:
    data: {}
    labels:
      resourceset.fluxcd.controlplane.io/name: steps
