# What the real Flux Operator made of the sets in resource_sets.py.
blocks:
  blocks-b:
    data:
      branch: second
      indented: x
      index: '0'
      keys: a10,a9,list,t,text,z,
      last: b
      nothing: empty
      turns: 0;1;
      yaml: "a9: \"1.0\"\na10: \"yes\"\nlist:\n- k: 'v: w'\n- []\nt: \"22:00\"\ntext: |-\n  two\n  lines\nz: 1\n"
      z: '1'
    labels:
      resourceset.fluxcd.controlplane.io/name: blocks
  blocks-c:
    data:
      branch: third
      indented: x
      index: '2'
      keys: a10,a9,list,t,text,z,
      last: c
      nothing: empty
      turns: 0;1;
      yaml: "a9: \"1.0\"\na10: \"yes\"\nlist:\n- k: 'v: w'\n- []\nt: \"22:00\"\ntext: |-\n  two\n  lines\nz: 1\n"
      z: '1'
    labels:
      resourceset.fluxcd.controlplane.io/name: blocks
broken-output: BuildFailed
by-name:
  named-eu:
    data:
      by: site-eu
    labels:
      resourceset.fluxcd.controlplane.io/name: by-name
  named-inline:
    data:
      by: by-name
    labels:
      resourceset.fluxcd.controlplane.io/name: by-name
  named-us:
    data:
      by: site-us
    labels:
      resourceset.fluxcd.controlplane.io/name: by-name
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
functions:
  functions:
    data:
      e0: '3'
      e1: '12345678'
      e10: '&-Co/eu'
      e11: x
      e12: fallback
      e13: '3'
      e14: fallback
      e15: a
      e16: '1'
      e17: 'true'
      e18: 'true'
      e19: third
      e2: '0.5'
      e20: 'yes'
      e21: '45'
      e22: '3'
      e23: '""'
      e24: '3'
      e25: 'true'
      e26: 'true'
      e27: 'true'
      e28: 'false'
      e29: '3'
      e3: 'true'
      e30: b,a,c
      e31: eu_1
      e32: '1'
      e33: 'true'
      e34: v
      e35: 'false'
      e36: U2hvcCAmIENvL2V1XzE=
      e37: 127acd0512ea0e20c20d76575e534925d3f511ba71bb794fe138765e6a1c6a2e
      e38: '''3'''
      e39: '{"a10":"yes","a9":"1.0","list":[{"k":"v: w"},[]],"t":"22:00","text":"two\nlines","z":1}'
      e4: shop-and-co-eu_1
      e40: '"Shop \u0026 Co/eu_1"'
      e41: YTk6ICIxLjAiCmExMDogInllcyIKbGlzdDoKLSBrOiAndjogdycKLSBbXQp0OiAiMjI6MDAiCnRleHQ6IHwtCiAgdHdvCiAgbGluZXMKejogMQo=
      e42: U2hvcCAmIENvL2V1XzEK
      e43: '"two\nlines"'
      e44: ResourceSet
      e45: a-very-long-name-that-goes-on-and-on-until-it-is-longer-than-a
      e5: 'true'
      e6: a-1-true-"q\""-false%
      e7: ab
      e8: SHOP
      e9: eu_1
    labels:
      resourceset.fluxcd.controlplane.io/name: functions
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
