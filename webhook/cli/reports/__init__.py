"""What the commands print: reports and drawings."""
