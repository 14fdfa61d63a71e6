"""Gives ``import`` something just past each limit, with capped memory, and times the refusal."""

import re
import struct
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from benchmarks.rig import Hexreplay, peak_of, scratch
from hexreplay_engine import limits
from tests.archive.vassal import writer as w

CAP = 1024 * limits.MEGABYTE
MESSAGE = b"From a Mon Jan  1 00:00:00 2024\nFrom: a@example.org\nDate: 1 Jan 2024 00:00 +0000\n\n"
HEADER = "Title: Chinese Farm\nScenario: custom\nMap: blank\n"


def _padded(start: bytes, limit: limits.Limit) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            file.write(start * 2000)
            file.truncate(limit.most + 1)

    return write


def _zipped(name: str, limit: limits.Limit, packing: int) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        with zipfile.ZipFile(path, "w", packing, compresslevel=1) as packed:
            if name != "savedGame":
                packed.writestr("buildFile.xml", w.BUILD_FILE)
            with packed.open(name, "w", force_zip64=True) as entry:
                entry.write(b"!VCSK")
                for _ in range(limit.most // limits.MEGABYTE):
                    entry.write(b"0" * limits.MEGABYTE)

    return write


def _vast_picture(path: Path) -> None:
    """Only its header says so, which is all that should be read."""
    small = w.png(2, 2, "tan")
    header = b"IHDR" + struct.pack(">II", 12_500, 12_001) + small[24:29]
    vast = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    path.write_bytes(w.module_file(**{"images/field.png": vast}))


def _typed_steps(path: Path) -> None:
    moves = "1010-1011\n1011-1010\n" * (limits.STEPS.most // 2)
    path.write_text(f"{HEADER}place Israeli 4-3-12 1010\nTurn 1 Israeli Movement\n{moves}")


def _typed_pieces(path: Path) -> None:
    hexes = (f"{n % 29 + 1:02}{n // 29 % 30 + 1:02}" for n in range(limits.PIECES.most + 1))
    path.write_text(HEADER + "".join(f"place Israeli 4-3-12 {each}\n" for each in hexes))


def _vassal_steps(path: Path) -> None:
    path.write_bytes(w.log_file(w.START, [["CHAT<A> - x"]] * (limits.STEPS.most + 1)))


def _vassal_pieces(path: Path) -> None:
    path.write_bytes(w.log_file([w.add(str(n)) for n in range(limits.PIECES.most + 1)], []))


CASES: list[tuple[str, limits.Limit, Callable[[Path], None]]] = [
    ("log.txt", limits.TEXT_FILE, _padded(HEADER.encode(), limits.TEXT_FILE)),
    ("log.csv", limits.TABLE, _padded(b"turn,side,from,to\n", limits.TABLE)),
    (
        "mail.mbox",
        limits.MAILBOX,
        _padded(
            MESSAGE,
            limits.MAILBOX,
        ),
    ),
    ("log.vlog", limits.VASSAL_LOG, _zipped("savedGame", limits.VASSAL_LOG, zipfile.ZIP_DEFLATED)),
    ("packed.vmod", limits.MODULE, _zipped("images/a.png", limits.MODULE, zipfile.ZIP_STORED)),
    (
        "unpacked.vmod",
        limits.MODULE_UNPACKED,
        _zipped("images/a.png", limits.MODULE_UNPACKED, zipfile.ZIP_DEFLATED),
    ),
    ("picture.vmod", limits.IMAGE, _vast_picture),
    ("steps.txt", limits.STEPS, _typed_steps),
    ("steps.vlog", limits.STEPS, _vassal_steps),
    ("pieces.txt", limits.PIECES, _typed_pieces),
    ("pieces.vlog", limits.PIECES, _vassal_pieces),
]


def run() -> bool:
    passed = True
    with scratch() as place:
        cli = Hexreplay(place / "archive")
        (log := place / "small.vlog").write_bytes(w.log_file(w.START, w.STEPS))
        for name, limit, write in CASES:
            write(path := place / name)
            files = [log, "--module", path] if path.suffix == ".vmod" else [path]
            capped = ["sh", "-c", f'ulimit -d {CAP // 1024}; exec "$@"', "-", *cli.command]
            done, seconds, megabytes = peak_of([*capped, "import", *map(str, files)])
            path.unlink()
            # A table and a text file have the same limit, and may be refused as either.
            named = re.search(f"limit of {limit.name.partition(' for ')[0]}", done.stderr)
            passed &= bool(named) and done.returncode == 1
            verdict = "refused by name" if named else f"NOT REFUSED: {done.stderr[-300:]}"
            print(f"oversized: {name:14} {seconds:4.1f} s {megabytes:4.0f} MB  {verdict}")
        return passed and cli.json("list") == []
