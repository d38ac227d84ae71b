"""Parsing in a process that can be killed."""
