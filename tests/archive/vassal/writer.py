"""Writes VASSAL logs and a small module, for tests only."""

import io
import zipfile

from PIL import Image

from hexreplay.vassal import sequence_encoding
from hexreplay.vassal.container import write_log
from hexreplay.vassal.log import join_log as log_text
from hexreplay.vassal.piece_writer import add_command, change_command
from hexreplay.vassal.sequence_encoding import join_traits as chain

PASSWORD = "correct horse"
UNIT_TRAITS = [
    "obs;70,130;back.png;Mask;G;?",
    "emb2;;2;;;2;;;2;;;;1;false;0;0;,reduced.png;,+ (reduced);true;Strength",
]
# 0101 is at 30, 35; each column is 60 further right, and the even ones are 35 lower.
BUILD_FILE = """<VASSAL.build.GameModule name="Test Module" description="by a@example.org">
  <VASSAL.build.module.Map mapName="Main">
    <VASSAL.build.module.map.BoardPicker>
      <x.Board name="field" image="field.png" reversible="true">
        <x.HexGrid dx="60" dy="70" x0="30" y0="35"><x.HexGridNumbering stagger="false"/></x.HexGrid>
      </x.Board>
    </VASSAL.build.module.map.BoardPicker>
  </VASSAL.build.module.Map>
</VASSAL.build.GameModule>"""


def join(tokens, delimiter):
    return sequence_encoding.join(map(str, tokens), delimiter)


def state(at="Main;30;35", owner="null", level=1):
    return chain([owner, str(level), at])


def add(piece, name="Tank", **how):
    return add_command(piece, chain([*UNIT_TRAITS, f"piece;;;unit.png;{name}"]), state(**how))


def add_invisible(piece, owner, access="player:", at="null;0;0"):
    traits = [f"hide;73,130;Hide;;{access};0.3", "piece;;;unit.png;Spy"]
    return add_command(piece, chain(traits), chain([owner, at]))


def stack(name, at, *members):
    return f"+/{name}/stack/{';'.join([at, *members])}"


def move(name, at, under="null"):
    return f"M/{name}/{at.replace(';', '/')}/{under}/null/0/0/null/{PASSWORD}"


def change(name, new, old):
    return change_command(name, new, old)


def zipped(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def log_file(start, steps, key=0x5A, module="Test Module", saved=None):
    """With no module's name it has no metadata at all, like the logs of VASSAL 2.9."""
    metadata = {"moduledata": {"name": module}} if module else {}
    metadata |= {"savedata": {"dateSaved": str(saved)}} if saved else {}
    return write_log(log_text(start, steps), metadata, key)


def png(width, height, colour):
    buffer = io.BytesIO()
    Image.new("RGB", (width, height), colour).save(buffer, "PNG")
    return buffer.getvalue()


def module_file(**more):
    pictures = {
        "field": (600, 420, "tan"),
        "unit": (40, 40, "navy"),
        "reduced": (40, 12, "red"),
        "back": (30, 30, "gray"),
    }
    entries = {f"images/{name}.png": png(*how) for name, how in pictures.items()}
    return zipped({"buildFile.xml": BUILD_FILE, "set-up.vsav": PASSWORD, **entries, **more})


START = [f"PLAYER\t{PASSWORD}\tPlayer A\tBlue", add("1"), stack("10", "Main;30;35", "1")]
STEPS = [
    [move("10", "Main;90;70"), "CHAT* Tank moves 0101 &rarr; 0201 *"],
    [add("2", "Scout", at="null;0;0"), move("2", "Main;150;105")],
    [change("1", state("null;0;0", PASSWORD, 2), state("null;0;0"))],
    ["CHAT*** 2d6 = 3,4 *** &lt;Player A&gt;", "CHAT&lt;Player A&gt; - lucky"],
    ["-/2"],
]
