"""What a builder attaches: files, folders and their metadata, and which of them a name or a glob means."""
