"""A run's fixed set of files: the rules that Python and the server share, and the corpus of its calls."""
