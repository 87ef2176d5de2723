"""The HTTP server: REST, MCP and access."""
