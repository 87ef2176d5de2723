"""Every tool."""

from kubewiki_api.chat import tools as chat
from kubewiki_api.mcp import deepwiki, fetch, pages, source
from kubewiki_api.mcp.tool import Tool

TOOLS: list[Tool] = [
    *pages.tools,
    *source.tools,
    *deepwiki.tools,
    *chat.tools,
    *fetch.tools,
]
