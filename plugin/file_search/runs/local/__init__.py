"""Where a Python node's files, texts and conversations live. The server has its store instead."""
