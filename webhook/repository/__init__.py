"""Reading and rendering Git checkouts, for `check` and `graph`.

`inputs.py` takes each path through these packages, in order: `yaml` reads files, `discovery` finds the
clusters, and `render` and `resourcesets` make their objects. Then `findings` runs the rules, and `review`
compares the result with a Git revision.
"""
