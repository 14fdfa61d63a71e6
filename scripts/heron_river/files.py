"""Writes the game as VASSAL's files: a module, and a log for each player's turn."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, SubElement, tostring

from hexreplay.vassal.container import write_log
from hexreplay.vassal.log import join_log
from hexreplay.vassal.piece_writer import add_command, change_command
from hexreplay.vassal.sequence_encoding import join_traits
from scripts.heron_river import art, play
from scripts.heron_river import components as game
from scripts.heron_river.components import UNITS, XY, Box, Unit

MAP = "Map"
_ABOUT = {"name": game.NAME, "version": "1", "VassalVersion": "3.7.26"}
_BOARD_PICKER = f"{MAP}BoardPicker\t{game.NAME}\t0\t0"
_MARKER_TYPE = "piece;;;turn.png;Game Turn"
_MARKER_SLOT = len(UNITS) + 1


def zipped(entries: Mapping[str, bytes]) -> bytes:
    """Return a zip that holds no date, so that it is the same each time."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _picture_name(unit: Unit, reduced: bool) -> str:
    return f"{unit.side}-{unit.number}{'-reduced' * reduced}.png".lower()


def _unit_type(unit: Unit) -> str:
    faces = f"{_picture_name(unit, False)},{_picture_name(unit, True)}"
    layer = f"emb2;;2;;Flip;2;;;2;;;;1;false;0;0;{faces};,+ (reduced);true;Strength"
    return join_traits([f"{layer};;;false;;1;1;true;;70,130;", f"piece;;;;{unit.name}"])


def _unit_state(unit: Unit, reduced: bool, place: str) -> str:
    return join_traits([str(1 + reduced), f"{place};{UNITS.index(unit) + 1}"])


def _place(at: XY) -> str:
    return f"{MAP};{at[0]};{at[1]}"


def _middle(box: Box) -> XY:
    return box[0] + box[2] // 2, box[1] + box[3] // 2


def _add(parent: Element, kind: str, content: str = "", /, **fields: object) -> Element:
    made = SubElement(parent, f"VASSAL.build.{kind}", {k: str(v) for k, v in fields.items()})
    made.text = content
    return made


def _add_map(module: Element) -> None:
    window = _add(module, "module.Map", mapName=MAP)
    picker = _add(window, "module.map.BoardPicker")
    board = _add(picker, "module.map.boardPicker.Board", name=game.NAME, image="map.jpg")
    SubElement(picker, "setup").text = _BOARD_PICKER
    within = "module.map.boardPicker.board"
    grids = _add(board, f"{within}.ZonedGrid")
    zones = {f"Turn {number}": box for number, box in enumerate(game.TURN_BOXES, 1)}
    zones |= {f"{side} dead pile": box for side, box in game.DEAD_PILES.items()}
    for name, (x, y, width, height) in zones.items():
        path = f"{x},{y};{x + width},{y};{x + width},{y + height};{x},{y + height}"
        _add(grids, f"{within}.mapgrid.Zone", name=name, path=path, locationFormat="$name$")
    path = f"0,0;{game.PANEL},0;{game.PANEL},{game.HEIGHT};0,{game.HEIGHT}"
    field = _add(
        grids, f"{within}.mapgrid.Zone", name="Field", path=path, locationFormat="$gridLocation$"
    )
    hexes = _add(field, f"{within}.HexGrid", dx=game.DX, dy=game.DY, x0=game.X0, y0=game.Y0)
    _add(hexes, f"{within}.mapgrid.HexGridNumbering", stagger="false")
    for part in ("StackMetrics", "ForwardToKeyBuffer", "Scroller", "ForwardToChatter"):
        _add(window, f"module.map.{part}")
    for part in ("MenuDisplayer", "StackExpander", "PieceMover", "KeyBufferer", "Zoomer"):
        _add(window, f"module.map.{part}")


def _add_palette(module: Element) -> None:
    tabs = _add(_add(module, "module.PieceWindow", name="Pieces"), "widget.TabWidget")
    for side in game.SIDES:
        tab, lists = _add(tabs, "widget.TabWidget", entryName=side), dict[str, Element]()
        for unit in (each for each in UNITS if each.side == side):
            if unit.formation not in lists:
                lists[unit.formation] = _add(tab, "widget.ListWidget", entryName=unit.formation)
            piece = add_command("null", _unit_type(unit), _unit_state(unit, False, "null;0;0"))
            slot = UNITS.index(unit) + 1
            _add(lists[unit.formation], "widget.PieceSlot", piece, entryName=unit.name, gpid=slot)
    marker = add_command("null", _MARKER_TYPE, f"null;0;0;{_MARKER_SLOT}")
    markers = _add(tabs, "widget.ListWidget", entryName="Markers")
    _add(markers, "widget.PieceSlot", marker, entryName="Game Turn", gpid=_MARKER_SLOT)


def module_file() -> bytes:
    module = Element("VASSAL.build.GameModule", _ABOUT, nextPieceSlotId=str(_MARKER_SLOT + 1))
    _add(module, "module.BasicCommandEncoder")
    _add(module, "module.Chatter")
    _add(module, "module.GlobalOptions", autoReport="Always")
    roster = _add(module, "module.PlayerRoster")
    _add(module, "module.DiceButton", name="1d6", text="1d6", nDice=1, nSides=6)
    properties = _add(module, "module.properties.GlobalProperties")
    for side in game.SIDES:
        SubElement(roster, "entry").text = side
        points = {"name": f"{side} VP", "initialValue": 0, "isNumeric": "true", "max": 999}
        _add(properties, "module.properties.GlobalProperty", **points)
    _add_map(module)
    _add_palette(module)
    about = Element("data", version="1")
    for tag, value in _ABOUT.items():
        SubElement(about, tag).text = value
    pictures = {"map.jpg": art.map_picture(), "turn.png": art.turn_marker_picture()}
    for reduced in (False, True):
        pictures |= {_picture_name(u, reduced): art.unit_picture(u, reduced) for u in UNITS}
    return zipped(
        {"buildFile.xml": tostring(module), "moduledata": tostring(about)}
        | {f"images/{name}": data for name, data in pictures.items()}
    )


class _Table:
    """VASSAL's side of one game: where each piece lies, and the commands that change that."""

    def __init__(self, seed: int, players: Mapping[str, str]) -> None:
        self._players = players
        # VASSAL numbers pieces by the clock, so no two games share an id.
        self._ids = {unit: f"{10**12 + 1000 * seed + at}" for at, unit in enumerate((*UNITS, None))}
        self._places: dict[Unit | None, tuple[XY, str]] = {
            unit: (game.centre(unit.start), game.label(unit.start)) for unit in UNITS
        }
        """The pixel and the place's name. None is the turn marker."""
        self._places[None] = _middle(game.TURN_BOXES[0]), "Turn 1"
        self._reduced: set[Unit] = set()
        self._points = dict.fromkeys(game.SIDES, 0)

    def position(self) -> Iterator[str]:
        for unit, name in self._ids.items():
            place = _place(self._places[unit][0])
            if unit:
                state = _unit_state(unit, unit in self._reduced, place)
                yield add_command(name, _unit_type(unit), state)
            else:
                yield add_command(name, _MARKER_TYPE, f"{place};{_MARKER_SLOT}")
            yield add_command(self._stack(unit), "stack", f"{place};{name}")
        yield from (f"PLAYER\t{self._password(s)}\t{who}\t{s}" for s, who in self._players.items())
        yield _BOARD_PICKER
        yield from (self._property(side, total) for side, total in self._points.items())

    def step(self, action: play.Action, side: str) -> list[str]:
        signed = f"&lt;{self._players[side]}&gt;"
        match action:
            case play.Say(text):
                return [f"CHAT{signed} - {text}"]
            case play.Roll(die):
                return [f"CHAT*** 1d6 = {die} *** {signed}"]
            case play.Score(scorer, total):
                return [self._property(scorer, total), f"CHAT* {scorer} VP: {total}"]
            case play.NewTurn(number):
                return self._drag(
                    None, _middle(game.TURN_BOXES[number - 1]), f"Turn {number}", side
                )
            case play.Flip(unit):
                self._reduced.add(unit)
                states = (_unit_state(unit, each, "null;0;0") for each in (True, False))
                return [change_command(self._ids[unit], *states), f"CHAT* {unit.name} is reduced"]
            case play.Drag(unit, to):
                if to:
                    return self._drag(unit, game.centre(to), game.label(to), side)
                pile, (x, y, *_) = f"{unit.side} dead pile", game.DEAD_PILES[unit.side]
                row, column = divmod(sum(name == pile for _, name in self._places.values()), 5)
                return self._drag(unit, (x + 36 + 62 * column, y + 66 + 64 * row), pile, side)

    def _password(self, side: str) -> str:
        return f"sample-password-{game.SIDES.index(side)}"

    def _stack(self, unit: Unit | None) -> str:
        return str(int(self._ids[unit]) + 500)

    def _property(self, side: str, total: int) -> str:
        old, self._points[side] = self._points[side], total
        return f"MutableProperty\t{side} VP\t{old}\t{total}\tModule"

    def _drag(self, unit: Unit | None, to: XY, name: str, side: str) -> list[str]:
        (start, was), self._places[unit] = self._places[unit], (to, name)
        ends = "/null/".join(_place(each).replace(";", "/") for each in (to, start))
        return [
            f"M/{self._stack(unit)}/{ends}/null/{self._password(side)}",
            f"CHAT* {unit.name if unit else 'Game Turn'} moves {was} &rarr; {name} *",
        ]


def log_files(seed: int, players: Mapping[str, str]) -> dict[str, bytes]:
    """Play a game, and return its logs by their names, in the order played."""
    match, table, logs = play.Match(seed), _Table(seed, players), {}
    about = {"moduledata": _ABOUT, "savedata": _ABOUT | {"extra1": f"Machine: seed {seed}"}}
    for turn in range(1, game.TURNS + 1):
        for side in game.SIDES:
            start = list(table.position())
            steps = [table.step(action, side) for action in match.player_turn(turn, side)]
            logs[f"{side} turn {turn}.vlog"] = write_log(join_log(start, steps), about)
    return logs
