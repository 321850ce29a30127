"""The leader's loop that ends a wait once its cause has gone."""
