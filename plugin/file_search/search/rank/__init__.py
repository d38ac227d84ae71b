"""Scoring and ordering what matched."""
