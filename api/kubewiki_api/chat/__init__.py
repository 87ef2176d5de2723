"""Chat: a service that knows nothing of HTTP, and its faces."""
