"""What a hit shows."""
