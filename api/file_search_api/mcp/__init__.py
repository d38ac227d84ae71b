"""The tools over the Model Context Protocol: `stdio` for the command, `endpoint` for the server."""
