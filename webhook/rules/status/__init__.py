"""Status writes that say nothing."""
