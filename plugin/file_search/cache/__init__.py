"""What is kept for later runs, in memory and on disk. Losing any of it changes no answer."""
