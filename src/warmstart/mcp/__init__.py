"""The MCP server: the commands as eight tools, for clients that have no shell or no hooks."""
