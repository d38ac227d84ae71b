"""Writes the results into the docs. Run `python -m benchmarks.report --help`."""
