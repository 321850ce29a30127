"""Reading and writing deferred prunes."""
