"""The Langflow extension. Langflow finds it by `extension.json`, and loads the node from `components/`."""
