"""Turns a scan or a photograph into an upright picture of a size that a browser can show."""

import io
import math
import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from hexreplay_engine import limits
from hexreplay_engine.limits import MEGABYTE, Limit
from hexreplay_engine.problems import UnreadableError

SUFFIX = ".jpg"
LONGEST_SIDE = 4800
SHORTEST_SIDE = 50
BAND_PIXELS = 4_000_000
PICTURE_FILE = Limit(600 * MEGABYTE, "600 MB for a picture's file")
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP")
_NOT_A_PICTURE = "This is not a picture that can be read. Save the map as a JPEG or PNG file."


class MapPicture(NamedTuple):
    """A map's picture as it is stored: an upright JPEG with no metadata."""

    data: bytes
    width: int
    height: int


@contextmanager
def open_picture(file: BinaryIO) -> Iterator[Image.Image]:
    """Open a picture, checking its size before decoding. Later damage is explained too."""
    size = file.seek(0, os.SEEK_END)
    PICTURE_FILE.check(size)
    if not size:
        raise UnreadableError("The file is empty.")
    file.seek(0)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(file, formats=_FORMATS)
            limits.IMAGE.check(image.width * image.height)
            yield image
    except UnreadableError:
        raise
    except Image.DecompressionBombError:
        limits.IMAGE.check(limits.IMAGE.most + 1)
    except UnidentifiedImageError as error:
        raise UnreadableError(_NOT_A_PICTURE) from error
    except (OSError, ValueError, SyntaxError, EOFError, struct.error) as error:
        raise UnreadableError("The picture is damaged or cut short. Save it again.") from error


def convert_picture(file: BinaryIO) -> MapPicture:
    """Convert a picture for storing. One that is converted already is left as it is."""
    with open_picture(file) as image:
        if min(image.size) < SHORTEST_SIDE:
            raise UnreadableError(
                f"The picture is only {image.width} by {image.height} pixels: too small for a map."
            )
        if _is_plain_jpeg(image):
            image.load()
            file.seek(0)
            data = file.read()
            if data.find(b"\xff\xd9") == len(data) - 2 and data.count(b"\xff\xda") == 1:
                return MapPicture(data, *image.size)
        image.draft("RGB", fitted_size(image.size))
        image.load()  # A TIFF is turned upright as it is decoded, and a PNG's notes may come last.
        small = resize_picture(image, fitted_size(image.size))
        orientation = ExifTags.Base.Orientation
        small.getexif()[orientation] = image.getexif().get(orientation, 1)
        ImageOps.exif_transpose(small, in_place=True)
        return encode_jpeg(small)


def _is_plain_jpeg(image: Image.Image) -> bool:
    """Whether a picture is a JPEG that holds nothing but its pixels."""
    segments = [(name, len(data)) for name, data in getattr(image, "applist", ())]
    return segments == [("APP0", 14)] and image.mode == "RGB" and max(image.size) <= LONGEST_SIDE


def _flattened(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level / 256).convert("L")
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    coloured = image.convert("RGBA")
    background = Image.new("RGB", image.size, "white")
    background.paste(coloured, mask=coloured)
    return background


def fitted_size(size: tuple[int, int]) -> tuple[int, int]:
    """Return a size scaled down to the longest side that is stored."""
    scale = min(1, LONGEST_SIDE / max(size))
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def resize_picture(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Resize a picture, on white. A band is done at a time, so no whole copy is made."""
    small, scale = Image.new("RGB", size), image.height / size[1]
    rows = max(int(BAND_PIXELS / (image.width * scale)), 1)
    margin = math.ceil(3 * scale) + 1  # The filter reads this far past a band's edges.
    for top in range(0, size[1], rows):
        bottom = min(top + rows, size[1])
        first, last = top * scale, min(bottom * scale, image.height)
        start, end = max(int(first) - margin, 0), min(int(last) + margin, image.height)
        band = _flattened(image.crop((0, start, image.width, end)))
        box = (0, first - start, image.width, last - start)
        small.paste(band.resize((size[0], bottom - top), Image.Resampling.LANCZOS, box), (0, top))
    return small


def encode_jpeg(image: Image.Image) -> MapPicture:
    image.info = {}  # Cameras note the place, and the owner's name.
    data = io.BytesIO()
    image.save(data, "JPEG", quality=85)
    return MapPicture(data.getvalue(), *image.size)
