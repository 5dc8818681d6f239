"""The command line, the dashboard, the SPARQL endpoint and the MCP server."""
