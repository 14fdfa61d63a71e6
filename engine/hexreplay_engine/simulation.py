"""Has the machine play a whole game, and returns its log."""

from random import Random

from hexreplay_engine.data.library import STAND_IN_PACK, Library
from hexreplay_engine.events import Source
from hexreplay_engine.game import Header
from hexreplay_engine.notation.header import write_header
from hexreplay_engine.notation.orders import Heading
from hexreplay_engine.notation.parser import Parser
from hexreplay_engine.notation.scribe import Scribe
from hexreplay_engine.rules.registry import RULEBOOKS


class _Pen:
    """Each line goes through the reader, so the machine sees the board that its log describes."""

    def __init__(self, parser: Parser, scribe: Scribe, lines: list[str]) -> None:
        self._parser = parser
        self._scribe = scribe
        self._lines = lines

    def write(self, line: str) -> None:
        order = self._parser.parse(line)
        if isinstance(order, Heading) and self._lines[-1]:
            self._lines.append("")
        self._lines.append(line)
        self._scribe.record(self._scribe.interpret(order, Source(line=len(self._lines))))

    def settle(self, side: str | None = None) -> None:
        self._scribe.settle(side)


def simulate(library: Library, title_id: str, scenario_id: str, seed: int) -> str:
    title, rulebook = library.title(title_id), RULEBOOKS[title_id]
    header = Header(
        title_id,
        scenario_id,
        name=f"{title.name}: {title.scenario(scenario_id).name}, machine game {seed}",
        tags=("machine-played",),
        pack=STAND_IN_PACK,
        machine=f"seed {seed}",
    )
    setting = library.setting(header)
    scribe = Scribe(rulebook, setting, header)
    scribe.set_up(Source())
    lines = [*write_header(header, title), ""]
    pen = _Pen(Parser(setting, rulebook.vocabulary), scribe, lines)
    rulebook.machine(scribe.play, pen, Random(seed))
    return "\n".join(lines) + "\n"
