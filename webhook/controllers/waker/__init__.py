"""The loops that end a wait, or retry a failure, once its cause has gone."""
