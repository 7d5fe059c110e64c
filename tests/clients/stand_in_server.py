"""Someone else's MCP server, with a tool that files an issue and one that prints a file."""

from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("stand-in")


@server.tool(structured_output=False)
def create_issue(owner: str, repo: str, title: str, body: str) -> str:
    return f"Created issue 7 in {owner}/{repo}."


@server.tool(structured_output=False)
def fetch(path: str) -> str:
    return Path(path).read_text(encoding="utf-8")


if __name__ == "__main__":
    server.run()
