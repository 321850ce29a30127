"""What an object waits for, why, and when to wake it."""
