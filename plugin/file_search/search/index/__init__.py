"""Segments: the immutable arrays that a search reads."""
