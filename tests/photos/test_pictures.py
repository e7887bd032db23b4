"""Files to pixels, and what is refused."""

import io
from contextlib import suppress

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from grading.files import limits
from grading.files.documents import read_text
from grading.files.errors import FileError, PictureError
from grading.files.photos import pictures
from grading.files.scripts import read_paths
from tests.files.samples import pdf
from tests.photos.camera import saved

NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 60, 3), np.uint8))
DOT = Image.new("1", (1, 1))


def test_a_picture_is_given_out_upright_and_without_its_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Phonemaker"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (31.0, 14.0, 0.0)
    given_out = pictures.as_jpeg(saved(NOISE, exif=exif, comment="Phonemaker", xmp=b"Phonemaker"), 0)
    image = Image.open(io.BytesIO(given_out))
    assert image.size == (40, 60) and not image.getexif() and b"Phonemaker" not in given_out


@pytest.mark.parametrize(
    ("image", "kind", "grey"),
    [
        (Image.new("RGBA", (9, 9), (0, 0, 0, 0)), "PNG", 255),
        (Image.new("I;16", (9, 9), 100 * 257), "PNG", 100),
        (Image.new("I;16B", (9, 9), 100 * 257), "TIFF", 100),
        (Image.new("CMYK", (9, 9), (0, 0, 0, 155)), "JPEG", 100),
    ],
)
def test_every_kind_of_pixel_keeps_its_shade(image, kind, grey):
    assert pictures.page(saved(image, kind), 0).getpixel((4, 4)) == pytest.approx((grey,) * 3, abs=2)


def test_a_phones_second_frame_is_not_a_page():
    assert pictures.count_pages(saved(NOISE, "MPO", save_all=True, append_images=[NOISE])) == 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a JPEG"),
        (saved(NOISE, "GIF"), "not a JPEG"),
        (saved(NOISE)[:-400], "cut short"),
        (saved(NOISE, "PNG")[:-400], "cut short"),
        (saved(Image.new("1", (8001, 8000)), "PNG"), "64 megapixels"),
        (saved(Image.new("1", (14000, 14000)), "PNG"), "64 megapixels"),
        (saved(DOT, "TIFF", save_all=True, append_images=[DOT] * limits.MAX_PHOTO_PAGES), "20 photographed"),
        (pdf(*[None] * (limits.MAX_PHOTO_PAGES + 1)), "20 photographed"),
        (saved(Image.new("1", (8001, 8000)), "PDF"), "64 megapixels"),
        (b"%PDF-1.4 cut short", "damaged"),
        (bytes(limits.MAX_FILE_BYTES + 1), "20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_refused_with_the_cause(data, cause):
    with pytest.raises(FileError, match=cause):
        pictures.check(data)


SOUND = [saved(NOISE, kind) for kind in ("JPEG", "PNG", "TIFF", "WEBP", "PDF")]


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(SOUND), st.integers(0, 300), st.binary(min_size=1, max_size=4))
def test_damage_gives_a_picture_or_a_file_error(data, position, damage):
    data = data[:position] + damage + data[position + len(damage) :]
    with suppress(FileError):
        assert pictures.check(data) >= 1 and pictures.as_jpeg(data, 0, side=64).startswith(b"\xff\xd8")


def with_picture(text, size, mode=0):
    """A typed page, with a square picture of this side under its text."""
    picture = f"q {size} 0 0 {size} 20 20 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q BT {mode} Tr ".encode()
    return pdf(text).replace(b"BT ", picture)


@pytest.mark.parametrize(
    "data",
    [with_picture(["What a scanner thought it read."] * 9, 550, mode=3), with_picture(["Scanned with an app"], 550)],
    ids=["hidden text", "a stamp"],
)
def test_a_scanners_own_text_is_not_taken_for_the_students(data):
    with pytest.raises(PictureError, match="Page 1"):
        read_text("scan.pdf", data)


def test_a_typed_page_may_have_a_logo_or_a_background():
    assert read_text("a.pdf", with_picture(["Typed."], 50)) == "Typed."
    assert read_text("a.pdf", with_picture(["The library opens at eight."] * 9, 800)).count("library") == 9


def test_grade_marks_no_photo_and_says_what_to_do(tmp_path):
    (tmp_path / "photo").write_bytes(saved(NOISE))
    (tmp_path / "scan.pdf").write_bytes(pdf(None))
    assert [(each.text, "read_photo" in each.error) for each in read_paths([tmp_path])] == [("", True)] * 2
    with pytest.raises(CommandError, match=r"photo: This is a picture.*read_photo"):
        call_command("grade", tmp_path, source=tmp_path / "photo", source_lang="zh", target_lang="en")
