"""Why an object is stuck, and where the time of a rollout went."""
