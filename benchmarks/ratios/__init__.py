"""Six waits, each beside the plainest tool for the job. Run `python -m benchmarks.ratios --help`."""
