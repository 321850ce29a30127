"""The ledger that replicas share: its ConfigMap, the reserved edges and the notes of dry runs."""
