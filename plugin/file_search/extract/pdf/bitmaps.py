"""A page, or a part of it, as a picture turned the way a viewer shows it."""

import ctypes
from typing import TYPE_CHECKING

from file_search.extract.layout.shapes import Box
from file_search.extract.pdf.pdfium import Handle, c, closing

if TYPE_CHECKING:
    from PIL import Image


class Bitmap:
    """Pixels count from the top left corner of `part`, so that a Box of them has its `bottom` above."""

    def __init__(self, page: Handle, dpi: float, max_pixels: int, part: Box | None = None) -> None:
        self._page = page
        across, down = max(c.FPDF_GetPageWidthF(page), 1), max(c.FPDF_GetPageHeightF(page), 1)
        area = part.width * part.height if part else across * down
        scale = min(dpi / 72, (max_pixels / max(area, 1)) ** 0.5)
        self.is_reduced = scale < dpi / 72
        width, height = max(int(across * scale), 1), max(int(down * scale), 1)
        self._view = 0, 0, width, height
        if part:
            left, top, right, bottom = map(int, self.in_pixels(part))
            self._view = -left, -top, width, height
            width, height = max(right - left, 1), max(bottom - top, 1)
        self.size = width, height

    def grey(self) -> "Image.Image":
        """Without annotations, which are read as text."""
        return self._drawn("L", c.FPDFBitmap_Gray, c.FPDF_GRAYSCALE, None)

    def colour(self, form: Handle) -> "Image.Image":
        return self._drawn("RGBX", c.FPDFBitmap_BGRx, c.FPDF_ANNOT | c.FPDF_REVERSE_BYTE_ORDER, form).convert(
            "RGB"
        )

    def in_pixels(self, box: Box) -> Box:
        x, y = ctypes.c_int(), ctypes.c_int()
        corners = []
        for corner in (box[:2], box[2:]):
            c.FPDF_PageToDevice(self._page, *self._view, 0, *corner, x, y)
            corners.append(Box(x.value, y.value, x.value, y.value))
        return Box.around(corners)

    def on_page(self, pixels: Box) -> Box:
        x, y = ctypes.c_double(), ctypes.c_double()
        corners = []
        for corner in (pixels[:2], pixels[2:]):
            c.FPDF_DeviceToPage(self._page, *self._view, 0, *map(int, corner), x, y)
            corners.append(Box(x.value, y.value, x.value, y.value))
        return Box.around(corners)

    def _drawn(self, mode: str, layout: int, flags: int, form: Handle) -> "Image.Image":
        from PIL import Image

        width, height = self.size
        stride = (width * len(mode) + 3) // 4 * 4
        pixels = ctypes.create_string_buffer(b"\xff" * (stride * height), stride * height)
        with closing(
            c.FPDFBitmap_CreateEx(width, height, layout, pixels, stride), c.FPDFBitmap_Destroy
        ) as bitmap:
            c.FPDF_RenderPageBitmap(bitmap, self._page, *self._view, 0, flags)
            if form:
                c.FPDF_FFLDraw(form, bitmap, self._page, *self._view, 0, flags)
        return Image.frombytes(mode, self.size, pixels.raw, "raw", mode, stride)
