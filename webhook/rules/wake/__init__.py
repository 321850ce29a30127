"""Which objects to wake, and when."""
