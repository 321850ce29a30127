"""The dependsOn graph: cycles, depth, missing dependencies and whole commits."""
