"""The former name of `read`."""

from file_search.tools.read import READ_FILE, ReadReply

__all__ = ["READ_FILE", "ReadReply"]
