"""What fluxward adds to an object, and how it takes that out again."""
