"""What `check` and `graph` print: reports and drawings."""
