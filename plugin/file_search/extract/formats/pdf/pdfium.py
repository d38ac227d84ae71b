"""PDFium's C interface, initialised. For the worker only: PDFium is not thread-safe.

pypdfium2's object layer is left out, since importing it doubles the time that a worker takes to start.
"""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import pypdfium2_raw as c

__all__ = ["Handle", "c", "closing", "utf16"]

Handle: TypeAlias = Any

c.FPDF_InitLibrary()


@contextmanager
def closing(handle: Handle, close: Callable[[Handle], object]) -> Iterator[Handle]:
    """`handle`, which is false if PDFium could not open it."""
    try:
        yield handle
    finally:
        if handle:
            close(handle)


def utf16(getter: Callable[..., int], *arguments: object) -> str:
    """The string from one of the functions that take a buffer and its size, and return the size needed."""
    size = getter(*arguments, None, 0)
    if size <= 2:
        return ""
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*arguments, buffer, size)
    return bytes(buffer)[: size - 2].decode("utf-16-le", "replace")
