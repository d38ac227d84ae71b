"""What keeps a server process healthy: admission, sweeping, logs and metrics."""
