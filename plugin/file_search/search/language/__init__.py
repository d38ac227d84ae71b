"""Text as it is searched: folding, words and languages."""
