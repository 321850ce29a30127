"""What an object waits for: the facts that waking and explaining share."""
