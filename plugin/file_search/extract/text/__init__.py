"""Formats that are text: from bytes to lines, and from escapes to what a person reads."""
