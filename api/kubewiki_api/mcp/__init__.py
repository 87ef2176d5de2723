"""MCP: the tools, and the three endpoints and stdio that serve them."""
