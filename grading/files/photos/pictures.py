"""A photo, a TIFF or a PDF as pages of pixels, with none of the file's metadata."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import pi_heif
from django.utils.translation import gettext as _
from PIL import Image, ImageOps, UnidentifiedImageError

from grading.files import limits, pdf
from grading.files.errors import FileError

READ_SIDE = 3000
"""Pixels: A4 at about 250 dots an inch."""
SHOWN_SIDE = 2000

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "HEIF")

pi_heif.register_heif_opener(thumbnails=False)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # The limit here is lower than Pillow's.


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf\r\n\t ").startswith(b"%PDF-")


def count_pages(data: bytes) -> int:
    """Checks every limit from the file's headers, before a pixel is unpacked."""
    limits.check_size(len(data))
    if is_pdf(data):
        return pdf.count_scanned_pages(data)
    with _opened(data) as image:
        # A phone's JPEG or HEIC may hold further frames, for depth or brightness. Only a TIFF's are pages.
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        limits.check_photo_pages(count)
        for index in range(count):
            _turn_to(image, index)
        return count


def check(data: bytes) -> int:
    """The number of pages, having made sure that none is cut short: later would be too late to send it again."""
    count = count_pages(data)
    if not is_pdf(data):
        for index in range(count):
            page(data, index, side=64)
    return count


def page(data: bytes, index: int, side: int = READ_SIDE) -> Image.Image:
    """In RGB, turned as the camera said, and no longer than `side`."""
    if is_pdf(data):
        return pdf.picture(data, index, side)
    with _opened(data) as stored:
        _turn_to(stored, index)
        scale = min(1, side / max(stored.size))
        stored.draft(None, (max(1, round(stored.width * scale)), max(1, round(stored.height * scale))))
        image = _opaque(ImageOps.exif_transpose(stored))
    image.thumbnail((side, side))
    image.info.clear()
    return image.convert("RGB")


def as_jpeg(data: bytes, index: int, turns: int = 0, side: int = SHOWN_SIDE) -> bytes:
    """A page as it is given out. It does not say where, when or with what it was taken."""
    stream = io.BytesIO()
    page(data, index, side).rotate(90 * turns, expand=True).save(stream, "JPEG", quality=85)
    return stream.getvalue()


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            yield image
    except FileError:
        raise
    except Image.DecompressionBombError as error:
        raise limits.too_many_pixels() from error
    except UnidentifiedImageError as error:
        raise FileError(_("This is not a JPEG, PNG, HEIC, WebP, TIFF or PDF file, or it is damaged.")) from error
    except Exception as error:  # Each decoder has errors of its own.
        raise FileError(_("The picture is damaged or cut short. Take it again.")) from error


def _turn_to(image: Image.Image, index: int) -> None:
    if image.format == "TIFF":
        image.seek(index)
    limits.check_pixels(*image.size)


def _opaque(image: Image.Image) -> Image.Image:
    """Eight bits, on white. Pillow's own conversion turns 16-bit grey white, and what is transparent black."""
    if image.mode.startswith("I"):
        return image.convert("I").point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")
