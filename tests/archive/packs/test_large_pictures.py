"""A small file may be a vast picture."""

import io
import random

import pytest
from PIL import Image, ImageChops

from hexreplay.packs import pictures
from hexreplay.packs.transfer import export_pack
from hexreplay_engine import limits
from tests.archive.packs import builders
from tests.archive.publishing.builders import unzipped
from tests.archive.vassal import writer as w


@pytest.mark.parametrize("way", ["scan", "module", "pack"])
def test_a_picture_is_decoded_within_a_jobs_memory(client, archive, monkeypatch, way):
    """64 megapixels are 256 MB once decoded."""
    Image.new("RGB", (8000, 8000), "tan").save(vast := io.BytesIO(), "PNG", compress_level=1)
    pack, data, path = builders.begin(archive), vast.getvalue(), "/titles/chinese-farm/packs/My box"
    if way == "module":
        data = w.module_file(**{"images/field.png": data})
    elif way == "pack":
        pack = builders.save_map(
            archive, pack, pictures.convert_picture(io.BytesIO(builders.scan()))
        )
        export_pack(archive.library, pack.title, pack.name, exported := io.BytesIO())
        data = w.zipped(unzipped(exported.getvalue()) | {pack.data.map.scan.file: data})
    monkeypatch.setattr(limits, "JOB_MEMORY", limits.Limit(200 * limits.MEGABYTE, "the test"))
    form = {"file": (io.BytesIO(data), "vast"), "kind": way}
    answer = client.post("/titles" if way == "pack" else f"{path}/picture", data=form)
    assert (answer.status_code, "past the limit of the test" in answer.text) == (422, True)


def test_shrinking_in_bands_leaves_no_seam(monkeypatch):
    noise = Image.frombytes("RGB", (301, 503), random.Random(1).randbytes(3 * 301 * 503))
    monkeypatch.setattr(pictures, "BAND_PIXELS", 5000)
    whole = noise.resize((120, 201), Image.Resampling.LANCZOS)
    difference = ImageChops.difference(pictures.resize_picture(noise, (120, 201)), whole)
    assert max(most for _, most in difference.getextrema()) <= 1


@pytest.mark.parametrize("form", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_a_picture_on_its_side_is_turned_upright_once(form):
    image, notes = Image.new("RGB", (200, 100), "white"), Image.Exif()
    image.paste("black", (0, 0, 100, 100))
    notes[0x0112] = 6  # Its left edge is really its top.
    image.save(file := io.BytesIO(), form, exif=notes)
    upright = Image.open(io.BytesIO(pictures.convert_picture(file).data)).convert("L")
    assert upright.size == (100, 200)
    assert upright.getpixel((50, 20)) < 20 < 235 < upright.getpixel((50, 180))
