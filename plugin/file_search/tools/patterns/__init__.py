"""Regular expressions for `grep_files`: RE2, so that time is linear, with Unicode words, a line at a time."""

from file_search.tools.patterns.scanning import Scan, Scanner

__all__ = ["Scan", "Scanner"]
