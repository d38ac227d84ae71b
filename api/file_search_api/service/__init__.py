"""The server's use cases, whatever the door."""
