"""Static sites: every state of every figure, drawn ahead of time."""
