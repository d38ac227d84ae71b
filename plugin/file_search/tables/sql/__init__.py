"""What runs in the SQL worker."""
