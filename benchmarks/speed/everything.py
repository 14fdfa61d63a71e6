"""Every command, export and page, cold and warm, on four games of very different lengths."""

import io
import json
import shutil
import statistics
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from benchmarks.rig import SAMPLE, Hexreplay, ask, scratch
from benchmarks.speed.figures import rounded
from benchmarks.speed.played import MODULE, NORMANDY
from hexreplay.vassal import container, log

SHORT, LONGEST = (SAMPLE.with_name(name) for name in ("a-first-turn.txt", "sinai-1973.txt"))
GAMES = ("A first turn", "Sinai 1973", "Normandy", "Normandy × 10")
EXPORTS = ("log", "csv", "bundle", "svg", "png", "gif", "html", "vsav", "vlog")
COMMANDS = (
    "list",
    "show {game}",
    "history {game} {unit}",
    "stats {game}",
    "details {game}",
    "logs {game}",
    "settings {game}",
    *(f"export {{game}} --format {form} -o {{new}}" for form in EXPORTS),
    "export {game} --format gif --time-lapse turn -o {new}",
    *(
        f"export {{article}} --format {form} -o {{new}}"
        for form in ("html", "markdown", "forum", "docx")
    ),
    "publish {new}",
    "verify",
    "backup {new}",
    "rebuild",
)
ONLY_TYPED = ("--format log",)
ONLY_VASSAL = ("logs", "settings", "vsav", "vlog", "understood", "steps")
PAGES = (
    "/",
    "/games/{game}",
    "/games/{game}/frames.json?near={step}",
    "/games/{game}/units",
    "/games/{game}/units/{unit}",
    "/games/{game}/hexes/{hex}",
    "/games/{game}/score",
    "/games/{game}/luck",
    "/games/{game}/findings",
    "/games/{game}/notes",
    "/games/{game}/talk",
    "/games/{game}/details",
    "/games/{game}/publish",
    "/games/{game}/logs",
    "/games/{game}/understood",
    "/games/{game}/settings",
    "/games/{game}/steps/{step}",
    "/games/{game}/thumbnail.webp",
    "/games/{game}/preview.png",
    "/articles/{article}",
    "/articles/{article}/edit",
    "/players",
    "/titles",
    "/import",
    "/api/v1/games/{game}",
    "/api/v1/games/{game}/score",
)


class Timings(NamedTuple):
    """A row of the table: milliseconds cold and warm, for each game that it applies to."""

    work: str
    taken: list[tuple[float, ...]]

    @property
    def head(self) -> str:
        return f"| Milliseconds, cold and warm | {' | '.join(GAMES)} |\n{'|---' * 5}|"

    @property
    def row(self) -> str:
        cells = (" / ".join(rounded(1000 * time) for time in each) or "–" for each in self.taken)
        return f"| `{self.work}` | {' | '.join(cells)} |"


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _tenfold(whole: Path, target: Path) -> None:
    """Write a log that plays a whole game ten times, setting the pieces up again in between."""
    with zipfile.ZipFile(io.BytesIO(whole.read_bytes())) as file:
        start, *steps = log.command_batches(container.read_commands(file))
        about = {name: container.read_metadata(file, name) for name in ("savedata", "moduledata")}
    again = [command for command in start if command.startswith("+/")]
    target.write_bytes(container.write_log(log.join_log(start, ([again, *steps] * 10)[1:]), about))


class _Subject:
    """An archive of one game and its drafted article, which can be put back as it was imported."""

    def __init__(self, place: Path, *files: object) -> None:
        self._imported, self._place = place / "imported", place
        self.hexreplay = Hexreplay(place / "archive")
        self.checking = _seconds(lambda: self.hexreplay.run("check", *files))
        self.importing = tuple(
            _seconds(lambda: self.hexreplay.run("import", *files)) for _ in ("new", "again")
        )
        (listed,) = self.hexreplay.json("list")
        shutil.copytree(self.hexreplay.folder, self._imported)
        self.is_vassal, game = len(files) > 1, listed["id"]
        units = self.hexreplay.json("show", game)["units"]
        unit = next(each for each in reversed(units) if each["hex"] and each["side"])
        with self.hexreplay.serving() as site:
            ask(f"{site}/games/{game}/draft", sent=b"")
            (article,) = json.loads(ask(f"{site}/api/v1/articles")[1])
        self._names = {
            "game": game,
            "unit": unit["id"],
            "hex": unit["hex"],
            "step": listed["steps"],
        }
        self._names["article"] = article["slug"]
        shutil.copy(self.hexreplay.folder / "events.sqlite", self._imported)
        for journal in self.hexreplay.folder.glob("events.sqlite-wal"):
            shutil.copy(journal, self._imported)

    def _reset(self) -> None:
        shutil.rmtree(self.hexreplay.folder)
        shutil.copytree(self._imported, self.hexreplay.folder)

    def _applies(self, work: str) -> bool:
        return not any(word in work for word in (ONLY_TYPED if self.is_vassal else ONLY_VASSAL))

    def command(self, words: str) -> tuple[float, ...]:
        def run() -> float:
            with scratch() as place:
                given = [word.format(**self._names, new=place / "new") for word in words.split()]
                return _seconds(partial(self.hexreplay.run, *given))

        if not self._applies(words):
            return ()
        self._reset()
        return run(), run()

    def pages(self) -> Iterator[tuple[float, ...]]:
        def get(address: str) -> None:
            assert ask(address)[0] == 200, address

        self._reset()
        names = {name: quote(str(value)) for name, value in self._names.items()}
        with self.hexreplay.serving() as site:
            for page in PAGES:
                fetch = partial(get, site + page.format(**names))
                first, *later = [_seconds(fetch) for _ in range(4)] if self._applies(page) else [0]
                yield (first, statistics.median(later)) if later else ()


def measure() -> Iterator[Timings]:
    with scratch() as place:
        logs, module = NORMANDY / "logs", ("--module", MODULE)
        subjects = [
            _Subject(place / "short", SHORT),
            _Subject(place / "longest", LONGEST),
            played := _Subject(place / "played", logs, *module),
        ]
        game = played.hexreplay.json("list")[0]["id"]
        played.hexreplay.run("export", game, "--format", "vlog", "-o", place / "whole.vlog")
        _tenfold(place / "whole.vlog", place / "tenfold.vlog")
        subjects.append(_Subject(place / "tenfold", place / "tenfold.vlog", *module))
        yield Timings("import", [each.importing for each in subjects])
        yield Timings("check", [(each.checking,) for each in subjects])
        for words in COMMANDS:
            name = words.removesuffix(" -o {new}").replace("{new}", "{file}")
            yield Timings(_shown(name), [each.command(words) for each in subjects])
        for page, *taken in zip(PAGES, *(list(each.pages()) for each in subjects), strict=True):
            yield Timings(_shown(str(page)), taken)


def _shown(work: str) -> str:
    names = ("game", "unit", "hex", "step", "article", "file")
    return work.format(**{name: name.upper() for name in names})
