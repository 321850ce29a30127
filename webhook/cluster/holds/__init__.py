"""Reading and releasing the holds of a live cluster."""
