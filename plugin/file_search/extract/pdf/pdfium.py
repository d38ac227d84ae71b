"""PDFium's C interface, initialised. For the worker only: PDFium is not thread-safe.

pypdfium2's object layer is left out, since importing it doubles the time that a worker takes to start.
"""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeAlias

import pypdfium2_raw as c

from file_search.extract.model.builder import needs_password

__all__ = ["Handle", "address_of", "c", "closing", "decrypted", "handles", "opened", "quick", "utf16"]

Handle: TypeAlias = Any

c.FPDF_InitLibrary()


def quick(function: Handle, result: Handle, *arguments: Handle) -> Handle:
    """`function` with handles as plain addresses, and no release of the interpreter's lock.

    That takes about half the time, which counts on a page that draws each letter as an object of its own.
    """
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


def address_of(handle: Handle) -> int:
    return ctypes.addressof(handle.contents)


def handles(addresses: Iterable[int]) -> list[Handle]:
    """For the `quick` functions that declare no arguments, which are the quickest."""
    return list(map(ctypes.c_void_p, addresses))


@contextmanager
def closing(handle: Handle, close: Callable[[Handle], object]) -> Iterator[Handle]:
    """`handle`, which is false if PDFium could not open it."""
    try:
        yield handle
    finally:
        if handle:
            close(handle)


@contextmanager
def opened(data: bytes) -> Iterator[tuple[Handle, Handle]]:
    """The document, which is None if PDFium finds no page in it, and its form if it has one."""
    with ExitStack() as stack:
        loaded = c.FPDF_LoadMemDocument64(data, len(data), None)
        pdf = stack.enter_context(closing(loaded, c.FPDF_CloseDocument))
        if not pdf and c.FPDF_GetLastError() in (c.FPDF_ERR_PASSWORD, c.FPDF_ERR_SECURITY):
            raise needs_password()
        if not pdf or c.FPDF_GetPageCount(pdf) <= 0:
            pdf = None
        form, settings = None, c.FPDF_FORMFILLINFO(version=2)
        if pdf and c.FPDF_GetFormType(pdf) != c.FORMTYPE_NONE:
            started = c.FPDFDOC_InitFormFillEnvironment(pdf, settings)
            form = stack.enter_context(closing(started, c.FPDFDOC_ExitFormFillEnvironment))
        yield pdf, form


def decrypted(pdf: Handle) -> bytes:
    """The file without its encryption. Its objects keep their numbers, and their streams any damage."""
    parts: list[bytes] = []

    def write(_: Handle, block: int, size: int) -> bool:
        parts.append(ctypes.string_at(block, size))
        return True

    writer = c.FPDF_FILEWRITE(version=1)
    writer.WriteBlock = type(writer.WriteBlock)(write)
    c.FPDF_SaveAsCopy(pdf, writer, c.FPDF_REMOVE_SECURITY)
    return b"".join(parts)


def utf16(getter: Callable[..., int], *arguments: object) -> str:
    """The string from one of the functions that take a buffer and its size, and return the size needed."""
    size = getter(*arguments, None, 0)
    if size <= 2:
        return ""
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    getter(*arguments, buffer, size)
    return bytes(buffer)[: size - 2].decode("utf-16-le", "replace")
