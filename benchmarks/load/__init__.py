"""The server under load: many clients, then heavy neighbours, then its memory budget."""
