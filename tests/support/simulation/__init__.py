"""A seeded simulation of the graph hook, in memory and with fake time.

The replicas are the product's own decision, driver, ledger, reservations, notes, cache and watch. Only
what surrounds them is played: the API server, the network, Flux and people. networkx judges the result.

`python -m tests.support.simulation FIRST COUNT` runs some seeds. With one seed it prints what happened.
"""
