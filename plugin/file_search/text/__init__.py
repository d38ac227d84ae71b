"""What characters and words mean, decided once for readers, search and SQL alike."""
