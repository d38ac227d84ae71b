"""Adapters for agent platforms, one module a host. They only translate: the node does the work."""
