"""Keeps the manual true to the code, and builds its site."""
