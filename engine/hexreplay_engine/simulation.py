"""Has the machine play a whole game, and returns its log."""

from random import Random

from hexreplay_engine.model.events import Source
from hexreplay_engine.model.game import Header
from hexreplay_engine.notation.header import write_header
from hexreplay_engine.notation.orders import Heading
from hexreplay_engine.notation.parser import Parser
from hexreplay_engine.notation.step_builder import StepBuilder
from hexreplay_engine.titledata.library import STAND_IN_PACK, Library
from hexreplay_engine.titles.registry import RULEBOOKS


class _LogWriter:
    """Each line goes through the reader, so the machine sees the board that its log describes."""

    def __init__(self, parser: Parser, builder: StepBuilder, lines: list[str]) -> None:
        self._parser = parser
        self._builder = builder
        self._lines = lines

    def write(self, line: str) -> None:
        order = self._parser.parse(line)
        if isinstance(order, Heading) and self._lines[-1]:
            self._lines.append("")
        self._lines.append(line)
        self._builder.record(self._builder.interpret(order, Source(line=len(self._lines))))

    def settle(self, side: str | None = None) -> None:
        self._builder.settle(side)


def simulate(library: Library, title_id: str, scenario_id: str, seed: int) -> str:
    """Return the log of a whole game that the machine plays against itself."""
    title, rulebook = library.title(title_id), RULEBOOKS[title_id]
    header = Header(
        title_id,
        scenario_id,
        name=f"{title.name}: {title.scenario(scenario_id).name}, machine game {seed}",
        tags=("machine-played",),
        pack=STAND_IN_PACK,
        machine=f"seed {seed}",
    )
    setup = library.setup(header)
    builder = StepBuilder(rulebook, setup, header)
    builder.set_up(Source())
    lines = [*write_header(header, title), ""]
    writer = _LogWriter(Parser(setup, rulebook.vocabulary), builder, lines)
    rulebook.machine(builder.state, writer, Random(seed))
    writer.settle()
    writer.write(f"Result: {builder.state.standing().verdict}")
    return "\n".join(lines) + "\n"
