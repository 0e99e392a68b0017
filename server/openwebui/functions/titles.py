"""Names a chat."""
