import io
import lzma
import os
import sys
import zipfile
import zlib
from contextlib import ExitStack
from datetime import datetime

import pytest

from hexreplay.ingest.unpacking import Upload, unpack, uploads_from_path
from hexreplay.vassal import container
from hexreplay.vassal.module import Module
from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError
from tests.archive.vassal import writer as w
from tests.support import needs_posix

LOG = w.log_file(w.START, w.STEPS)
TYPED = b"Title: Chinese Farm\n"
PICTURE = w.png(600, 420, "tan")
EXTENSION = b'<?xml version="1.0"?><!-- <game> --><VASSAL.build.module.ModuleExtension/>'
SAVE = b"begin_save\x1bend_save"


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def sort(stack):
    return lambda files: unpack([Upload(n, io.BytesIO(data)) for n, data in files.items()], stack)


def names(uploads):
    return [upload.name for upload in uploads]


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return str(folder)


def test_files_are_sorted_by_content_whatever_they_are_called(sort):
    found = sort(
        {
            "a.txt": LOG,
            "b.vlog": TYPED,
            "c.zip": w.module_file(),
            "d": w.BUILD_FILE.encode(),
            "e.vmod": w.zipped({"buildFile.xml": "<a/>", "extensiondata": ""}),
            "f.mod": w.zipped({"buildFile": EXTENSION}),
            "g": EXTENSION,
            "h.png": PICTURE,
            "i.zip": w.zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
        }
    )
    assert names(found.vassal) == ["a.txt"]
    assert names(found.typed) == ["b.vlog", "h.png", "i.zip"]
    assert names(found.modules) == ["c.zip", "d"]
    assert names(found.extensions) == ["e.vmod", "f.mod", "g"]
    assert (found.skipped, found.problems) == ([], [])
    assert found.vassal[0].content.read() == LOG


def test_a_zip_is_opened_in_natural_order_and_its_clutter_is_skipped(sort):
    inside = {
        "turn 10.log": LOG,
        "turn 2.log": LOG,
        "more.zip": w.zipped({"../up.log": LOG}),
        "map.png": PICTURE,
        "readme.txt": "Enjoy",
        "rules.pdf": "%PDF-1.4\nTitle: Rules",
        "typed.txt": TYPED.decode().encode("utf-16"),
        "__MACOSX/turn 2.log": "x",
        ".DS_Store": "x",
    }
    found = sort({"all.zip": w.zipped(inside)})
    assert names(found.vassal) == [
        "all.zip/more.zip/../up.log",
        "all.zip/turn 2.log",
        "all.zip/turn 10.log",
    ]
    assert [each.content.read() for each in found.vassal] == [LOG] * 3
    assert found.vassal[0].label == "up.log"
    assert names(found.typed) == ["all.zip/typed.txt"]
    assert found.skipped == ["all.zip/map.png", "all.zip/readme.txt", "all.zip/rules.pdf"]


def test_nothing_is_skipped_from_a_zip_without_vassal_logs(sort):
    found = sort({"a.vlog": LOG, "b.zip": w.zipped({"part 2.txt": "Turn 2"})})
    assert (names(found.typed), found.skipped) == (["b.zip/part 2.txt"], [])


def test_a_large_zip_within_a_zip_comes_out_whole(sort):
    noise = os.urandom(3 * limits.MEGABYTE)
    found = sort({"a.zip": w.zipped({"b.zip": w.zipped({"1": noise, "2": TYPED})})})
    assert [each.content.read() for each in found.typed] == [noise, TYPED]


def test_damage_is_blamed_on_one_file(sort):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in {"1.txt": "sound", "2.vlog": LOG[:-30], "3.vlog": LOG}.items():
            archive.writestr(name, data)
    found = sort({"cut.zip": LOG[:50], "all.zip": buffer.getvalue().replace(b"sound", b"wrong")})
    assert [each.file for each in found.problems] == ["cut.zip", "all.zip/1.txt", "all.zip/2.vlog"]
    assert all("damaged or cut short" in each.message for each in found.problems)
    assert names(found.vassal) == ["all.zip/3.vlog"]


def test_zips_nest_three_deep_and_no_more(sort):
    three = w.zipped({"2": w.zipped({"3": w.zipped({"log": LOG})})})
    assert names(sort({"1": three}).vassal) == ["1/2/3/log"]
    (problem,) = sort({"0": w.zipped({"1": three})}).problems
    assert problem.file == "0/1/2/3"
    assert "limit of 3 zip files" in problem.message


@pytest.mark.parametrize(("limit", "most"), [("FILES", 3), ("ZIP_UNPACKED", 3 * len(TYPED))])
def test_zips_share_one_allowance(sort, monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, limits.Limit(most, "the test"))
    two = w.zipped({"1": TYPED, "2": TYPED})
    found = sort({"a": two, "b": two})
    assert names(found.typed) == ["a/1", "a/2"]
    assert list(map(str, found.problems)) == ["b: This is past the limit of the test."]


def test_a_zips_index_is_measured_before_it_is_loaded(sort, monkeypatch):
    # Each entry of the index is 46 bytes and its name.
    monkeypatch.setattr(limits, "ZIP_INDEX", limits.Limit(47, "the test"))
    found = sort({"a": w.zipped({"1": TYPED}), "b": w.zipped({"12": TYPED})})
    assert list(map(str, found.problems)) == ["b: This is past the limit of the test."]


def bzipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a", TYPED)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        *(
            ("a", mark + b"\x03\x00\x01\x00", "CyberBoard")
            for mark in (b"GBOX", b"GSCN", b"GAME", b"GMOV")
        ),
        ("a.GMV", bytes(range(40)), "CyberBoard"),
        ("a", w.zipped({"game-box.xml": "<game-box/>"}), "ZunTzu"),
        ("a", b'<?xml version="1.0"?>\n<game version="1"/>', "ZunTzu"),
        ("a", w.zipped({".hidden": "x"}), "holds no files"),
        ("a", w.zipped({"x/y": "1", "x\\y": "2"}), "two files of one name"),
        ("a", bzipped(), "unusual way"),
    ],
    ids=range(10),
)
def test_a_refusal_names_the_file_and_the_cause(sort, name, data, cause):
    (problem,) = sort({name: data}).problems
    assert problem.file == name
    assert cause in problem.message


def test_text_is_not_taken_for_cyberboard(sort):
    files = {"a.gam": b"GAME of Sinai\n", "b.gam": TYPED.decode().encode("utf-16-le")}
    assert names(sort(files).typed) == ["a.gam", "b.gam"]


@needs_posix
def test_a_folder_is_walked_in_natural_order_without_links_or_hidden_files(tmp_path, stack):
    files = {"t10": LOG, "T9": LOG, "a/t1": LOG, "map": PICTURE, ".git/x": LOG, ".y": LOG}
    write(tmp_path, files)
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "again").symlink_to(tmp_path / "T9")
    found = unpack(uploads_from_path(str(tmp_path), stack), stack)
    assert names(found.vassal) == [str(tmp_path / name) for name in ("a/t1", "T9", "t10")]
    assert found.skipped == [str(tmp_path / "map")]


def test_more_files_than_there_are_handles_can_be_held(tmp_path, stack):
    resource = pytest.importorskip("resource")
    files = {f"{number}.txt": b"%d" % number for number in range(600)}
    write(tmp_path, {**files, "again.zip": w.zipped(files)})
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, before)
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, before[1]))
    found = unpack(uploads_from_path(str(tmp_path), stack), stack)
    assert [each.content.read() for each in found.typed] == [*files.values()] * 2


def test_an_unpacked_module_or_log_is_one_file_in_a_folder_or_a_zip(tmp_path, stack, sort):
    files = {
        "mod/buildFile.xml": w.BUILD_FILE.encode(),
        "mod/images/field.png": PICTURE,
        "mod/set-up.vsav": LOG,
        "mod 2/savedGame": SAVE,
    }
    in_folder = unpack(uploads_from_path(write(tmp_path, files), stack), stack)
    for found in (in_folder, sort({"all.zip": w.zipped(files)})):
        (module,), (log,) = found.modules, found.vassal
        assert (module.label, log.label) == ("mod", "mod 2")
        assert Module(module.content).picture("field.png").width == 600
        assert container.read_commands(zipfile.ZipFile(log.content)) == SAVE.decode()
    assert names(uploads_from_path(str(tmp_path / "mod"), stack)) == [str(tmp_path / "mod")]


def test_standard_input_is_made_seekable_and_is_limited(stack, monkeypatch):
    monkeypatch.setattr(limits, "STANDARD_INPUT", limits.Limit(len(LOG), "the test"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LOG)))
    assert names(unpack(uploads_from_path("-", stack), stack).vassal) == ["standard input"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LOG + b"x")))
    with pytest.raises(UnreadableError, match="limit of the test"):
        uploads_from_path("-", stack)


def test_a_missing_empty_or_overfull_folder_is_refused(tmp_path, stack, monkeypatch):
    with pytest.raises(FileNotFoundError):
        uploads_from_path(str(tmp_path / "none"), stack)
    with pytest.raises(UnreadableError, match="holds no files"):
        uploads_from_path(str(tmp_path), stack)
    monkeypatch.setattr(limits, "FILES", limits.Limit(1, "the test"))
    with pytest.raises(UnreadableError, match="limit of the test"):
        uploads_from_path(write(tmp_path, {"a": TYPED, "b": TYPED}), stack)


def masked(data):
    return bytes([0x5A, *(byte ^ 0x5A for byte in data)])


def text_of(saved):
    return container.read_commands(zipfile.ZipFile(io.BytesIO(w.zipped({"savedGame": saved}))))


@pytest.mark.parametrize(
    "pack",
    [
        lambda data: b"!VOXZ" + masked(lzma.compress(data)),
        lambda data: b"!VCSZ" + masked(zlib.compress(data)).hex().encode(),
        lzma.compress,
    ],
    ids=["VOXZ", "VCSZ", "XZ"],
)
def test_compressed_logs_are_read_whole_and_within_the_limit(pack, monkeypatch):
    monkeypatch.setattr(limits, "VASSAL_LOG", limits.Limit(1000, "the test"))
    assert text_of(pack(SAVE)) == SAVE.decode()
    with pytest.raises(UnreadableError, match="cut short"):
        text_of(pack(SAVE)[:-4])
    with pytest.raises(UnreadableError, match="limit of the test"):
        text_of(pack(SAVE + b" " * 1000))


def test_an_xz_stream_that_asks_for_gigabytes_is_refused():
    stream = bytearray(lzma.compress(SAVE))
    # In the block header, bytes 12 to 19, a dictionary size of 38 stands for 2 GB.
    stream[16] = 38
    stream[20:24] = zlib.crc32(stream[12:20]).to_bytes(4, "little")
    with pytest.raises(UnreadableError) as refusal:
        text_of(bytes(stream))
    assert "Memory usage limit" in str(refusal.value.__cause__)


@pytest.mark.parametrize(
    ("stamp", "written"),
    [
        ((2022, 3, 26, 22, 12, 34), datetime(2022, 3, 26, 22, 12, 34)),
        ((1980, 1, 1, 0, 0, 0), None),
        ((2022, 2, 31, 0, 0, 0), None),
    ],
)
def test_when_a_log_was_written(stamp, written):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("savedGame", stamp), SAVE)
    assert container.written_at(zipfile.ZipFile(buffer)) == written
