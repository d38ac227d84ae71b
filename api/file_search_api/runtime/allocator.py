"""Has the C library give freed memory back, so that the process's size follows its budget."""

import ctypes
import platform

from file_search.limits import MEGABYTE

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def tune_allocator() -> None:
    """For the whole process, so it is for `serve` to call, and not for an app that is mounted in another.

    glibc gives each thread an arena that keeps the largest texts and arrays that it ever freed. With dozens
    of threads, 110 MB of indexes left the process at 512 MB.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 2)
        mallopt(_M_MMAP_THRESHOLD, 2 * MEGABYTE)
        mallopt(_M_TRIM_THRESHOLD, 16 * MEGABYTE)
