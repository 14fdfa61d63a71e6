"""A small game with a palette, a turn marker, a dead pile and chat, whose truth is known by hand.

Ann plays the Allies, and Bob the Germans. The steps are numbered in STEPS.
"""

from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, position, roll, say

PALETTE = {
    ("American", "1st Division"): ["1/16", "2/16"],
    ("British", "7th Division"): ["3 RTR"],
    ("German", "352nd Division"): ["I/916", "II/916"],
    ("Markers",): ["Turn", "Disrupted"],
}
NAMES = dict(zip("abcxytm", (name for each in PALETTE.values() for name in each), strict=True))


def _listed(headings, names):
    if not headings:
        slots = (f'<x.PieceSlot entryName="{n}">{w.add("null", n)}</x.PieceSlot>' for n in names)
        return "".join(slots)
    return f'<x.ListWidget entryName="{headings[0]}">{_listed(headings[1:], names)}</x.ListWidget>'


MODULE = w.module_file(
    **{
        "buildFile.xml": w.BUILD_FILE.replace(
            "</VASSAL.build.GameModule>",
            "<x.PlayerRoster><entry>Allies</entry><entry>Germans</entry><entry>Solo</entry>"
            '</x.PlayerRoster><x.PieceWindow name="Pieces">'
            + "".join(_listed(*each) for each in PALETTE.items())
            + "</x.PieceWindow></VASSAL.build.GameModule>",
        )
    }
)
START = [
    "PLAYER\tfirst secret\tAnn\tAllies",
    "PLAYER\tsecond secret\tBob\tGermans",
    *position(NAMES, a="0102", b="0103", c="0105", x="0403", y="0805", t="Track;10;10"),
]
STEPS = {
    1: say("Allied movement phase", "Ann"),
    2: drag("a", "0303"),
    3: drag("b", "0304"),
    4: drag("c", "0505"),
    5: say("Supply check, I need a 1-2", "Ann"),
    6: roll(6, "Ann"),
    7: say("Right, 1/16 and 2/16 go in against I/916. That is 12-4, so 3:1 with +1.", "Ann"),
    8: roll(5, "Ann"),
    9: say("Lovely. DE", "Ann"),
    10: drag("x", "Eliminated;20;20"),
    11: drag("a", "0403"),
    12: say("Next turn 2 more divisions arrive, so watch out", "Ann"),
    13: drag("t", "Track;60;10"),
    14: say("June 7 turn", "Bob"),
    15: drag("y", "0605"),
    16: say("0605 vs 0505 at 1-1", "Bob"),
    17: roll(2, "Bob"),
    18: drag("y", "0706"),
    19: [w.add("m", "Disrupted", at="Main;390;385")],
    20: ["-/m"],
    21: drag("b", "Eliminated;40;20"),
    22: drag("b", "0304"),
}
LOG = w.log_file(START, list(STEPS.values()))
