"""Judging a Helm install or upgrade whole, by the record that Helm stores before it changes anything."""
