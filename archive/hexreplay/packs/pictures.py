"""Turns a scan or a photograph into an upright picture of a size that a browser can show."""

import io
import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageOps, UnidentifiedImageError

from hexreplay_engine import limits
from hexreplay_engine.limits import MEGABYTE, Limit
from hexreplay_engine.problems import UnreadableError

SUFFIX = ".jpg"
LONGEST_SIDE = 4800
SHORTEST_SIDE = 50
PICTURE_FILE = Limit(600 * MEGABYTE, "600 MB for a picture's file")
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP")
_NOT_A_PICTURE = "This is not a picture that can be read. Save the map as a JPEG or PNG file."


class Rendition(NamedTuple):
    data: bytes
    width: int
    height: int


@contextmanager
def opened(file: BinaryIO) -> Iterator[Image.Image]:
    """Measured before it is decoded. Damage found while it is in use is explained too."""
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


def rendition(file: BinaryIO) -> Rendition:
    """One that is already a rendition comes back as it is, so that copies lose nothing."""
    with opened(file) as image:
        if min(image.size) < SHORTEST_SIDE:
            raise UnreadableError(
                f"The picture is only {image.width} by {image.height} pixels: too small for a map."
            )
        if _bare(image):
            image.load()
            file.seek(0)
            data = file.read()
            if data.find(b"\xff\xd9") == len(data) - 2 and data.count(b"\xff\xda") == 1:
                return Rendition(data, *image.size)
        scale = min(1, LONGEST_SIDE / max(image.size))
        image.draft("RGB", (round(image.width * scale), round(image.height * scale)))
        ImageOps.exif_transpose(image, in_place=True)
        return encoded(image)


def _bare(image: Image.Image) -> bool:
    """A JPEG that holds nothing but its pixels."""
    segments = [(name, len(data)) for name, data in getattr(image, "applist", ())]
    return segments == [("APP0", 14)] and image.mode == "RGB" and max(image.size) <= LONGEST_SIDE


def flattened(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level / 256).convert("L")
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    coloured = image.convert("RGBA")
    paper = Image.new("RGB", image.size, "white")
    paper.paste(coloured, mask=coloured)
    return paper


def encoded(image: Image.Image) -> Rendition:
    image = flattened(image)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    image.info = {}  # Cameras note the place, and the owner's name.
    data = io.BytesIO()
    image.save(data, "JPEG", quality=85)
    return Rendition(data.getvalue(), *image.size)
