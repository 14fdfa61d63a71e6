"""The game's map, counters and combat table. The places and the armies are invented."""

import math
from itertools import pairwise, product
from typing import NamedTuple

Hex = tuple[int, int]
XY = tuple[int, int]

NAME = "Heron River"
SIDES = ("Blue", "Red")
TURNS = 6
POINTS_FOR_A_UNIT = 2

COLUMNS, ROWS = 17, 11
DX, DY, X0, Y0 = 76, 88, 84, 76
"""In pixels: from column to column, from row to row, and the centre of hex 0101."""
PANEL = 1384
"""Where the hexes end, and the tracks and tables begin."""
WIDTH, HEIGHT = 1760, 1076
HEXES = list(product(range(1, COLUMNS + 1), range(1, ROWS + 1)))


def _hexes(labels: str) -> list[Hex]:
    return [(int(each[:2]), int(each[2:])) for each in labels.split()]


def label(at: Hex) -> str:
    return f"{at[0]:02}{at[1]:02}"


def centre(at: Hex) -> XY:
    return X0 + (at[0] - 1) * DX, Y0 + (at[1] - 1) * DY + (DY // 2 if at[0] % 2 == 0 else 0)


NEIGHBOURS = {
    at: [each for each in HEXES if 0 < math.dist(centre(at), centre(each)) < 1.1 * DY]
    for at in HEXES
}
TOWNS = {"Millbrook": (10, 2), "Heronbridge": (9, 6), "Sedgeford": (8, 9), "Ashby": (4, 4)}
TOWNS |= {"Thornley": (14, 8)}
WOODS = _hexes("0601 0602 0701 0702 0506 0507 0606 0607 1205 1304 1305 1204 1110 1111 1210 0210")
WOODS += _hexes("0311 0310 1601 1501 1602")
HILLS = _hexes("1107 1108 1207 0704 0705 1402 1403 0408 1610 1510")
MARSH = _hexes("0811 0911 0910 0801")
ROADS = [
    _hexes("0105 0204 0305 0404 0504 0603 0703 0802 0902 1002 1103 1202 1303 1403 1504 1604 1705"),
    _hexes("0404 0505 0605 0706 0806 0906 1006 1106 1206 1307 1407 1408 1508 1607 1707"),
    _hexes("0108 0208 0309 0409 0510 0609 0710 0809 0909 1009 1109 1209 1309 1408"),
    _hexes("1002 1003 1004 1005 0906"),
]
ROAD_SIDES = {frozenset(pair) for road in ROADS for pair in pairwise(road)}
_WEST_BANK_ENDS = (8, 9, 9, 9, 8, 8, 8, 8, 8, 8, 8)
"""For each row, the last column that is west of the river."""


def is_west(at: Hex) -> bool:
    return at[0] <= _WEST_BANK_ENDS[min(max(at[1], 1), ROWS) - 1]


COLUMN_NAMES = ("1-2", "1-1", "2-1", "3-1", "4-1")
COMBAT_TABLE = [
    row.split()
    for row in (
        "AL AL AR NE DR",
        "AL AR NE DR DL",
        "AR NE DR DL DL",
        "AR DR DR DL DE",
        "NE DR DL DE DE",
        "DR DL DL DE DE",
    )
]
RESULTS = {
    "AL": "an attacker loses a step",
    "AR": "the attackers retreat",
    "NE": "no effect",
    "DR": "the defender retreats",
    "DL": "a step lost, and a retreat",
    "DE": "the defender is eliminated",
}


class Unit(NamedTuple):
    side: str
    formation: str
    number: str
    kind: str
    start: Hex

    @property
    def name(self) -> str:
        return f"{self.number} {self.kind}"

    @property
    def allowance(self) -> int:
        return {"Armor": 6, "Cavalry": 7, "Infantry": 4}[self.kind]

    def strength(self, reduced: bool) -> int:
        return {"Armor": (7, 4), "Cavalry": (3, 2), "Infantry": (4, 2)}[self.kind][reduced]


_FORMATIONS = {
    ("Blue", "1st Division"): "1st Infantry 0503, 2nd Infantry 0403, 3rd Infantry 0504, "
    "4th Cavalry 0402",
    ("Blue", "2nd Armored Division"): "5th Armor 0305, 6th Armor 0306, 7th Armor 0205, "
    "8th Infantry 0505",
    ("Blue", "3rd Division"): "9th Infantry 0509, 10th Infantry 0409, 11th Infantry 0508, "
    "12th Cavalry 0309",
    ("Red", "Northern Group"): "21st Infantry 1303, 22nd Infantry 1302, 23rd Armor 1503, "
    "24th Cavalry 1403",
    ("Red", "Guards Group"): "31st Armor 1506, 32nd Armor 1507, 33rd Infantry 1306, "
    "34th Infantry 1307",
    ("Red", "Southern Group"): "41st Infantry 1309, 42nd Infantry 1310, 43rd Infantry 1408, "
    "44th Cavalry 1409",
}
UNITS = [
    Unit(side, formation, number, kind, *_hexes(start))
    for (side, formation), units in _FORMATIONS.items()
    for number, kind, start in map(str.split, units.split(", "))
]

Box = tuple[int, int, int, int]
"""Left, top, width and height."""
TURN_BOXES: list[Box] = [
    (PANEL + 24 + 108 * (n % 3), 166 + 78 * (n // 3), 104, 74) for n in range(TURNS)
]
DEAD_PILES: dict[str, Box] = {
    side: (PANEL + 24, 690 + 184 * at, 320, 170) for at, side in enumerate(SIDES)
}
