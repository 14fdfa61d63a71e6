"""Writes VASSAL logs and a small module, for tests only."""

import io
import zipfile

from PIL import Image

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
    escaped = (str(token).replace(delimiter, "\\" + delimiter) for token in tokens)
    return delimiter.join(f"'{each}'" if each.endswith("\\") else each for each in escaped)


def chain(segments):
    return join([segments[0], chain(segments[1:])], "\t") if segments[1:] else segments[0]


def state(at="Main;30;35", owner="null", level=1):
    return chain([owner, str(level), at])


def add(piece, name="Tank", **how):
    return "+/" + join(
        [piece, chain([*UNIT_TRAITS, f"piece;;;unit.png;{name}"]), state(**how)], "/"
    )


def stack(name, at, *members):
    return f"+/{name}/stack/{';'.join([at, *members])}"


def move(name, at, under="null"):
    return f"M/{name}/{at.replace(';', '/')}/{under}/null/0/0/null/{PASSWORD}"


def change(name, new, old):
    return "D/" + join([name, new, old], "/")


def zipped(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def log_text(start, steps):
    logged = (join([f"LOG\t{command}" for command in step], "\x1b") for step in steps)
    return join(["begin_save", join(start, "\x1b"), "end_save", *logged], "\x1b")


def log_file(start, steps, key=0x5A, module="Test Module", saved=None):
    """With no module's name it has no metadata at all, like the logs of VASSAL 2.9."""
    mask = bytes(byte ^ key for byte in range(256))
    masked = bytes([key]) + log_text(start, steps).encode().translate(mask)
    entries = {"savedGame": b"!VCSK" + masked.hex().encode()}
    if module:
        entries["moduledata"] = f"<data><name>{module}</name></data>"
    if saved:
        entries["savedata"] = f"<data><dateSaved>{saved}</dateSaved></data>"
    return zipped(entries)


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
