"""A game played through several logs, written as VASSAL would write them. For tests only."""

from random import Random

from tests.archive.vassal import writer as w


def pixel(label):
    """The centre of a hex on the test module's map."""
    column, row = int(label[:2]), int(label[2:])
    return 30 + 60 * (column - 1), 35 + 70 * (row - 1) + 35 * (column % 2 == 0)


def at(place):
    """A hex label, or ``map;x;y`` as it is."""
    return place if ";" in place else "Main;{};{}".format(*pixel(place))


def position(names=None, **places):
    """Pieces, each in a stack of its own, with the stale position that real logs give them."""
    commands = []
    for piece, place in places.items():
        name = (names or {}).get(piece, piece.upper())
        commands += [w.add(piece, name, at="null;0;0"), w.stack(f"s{piece}", at(place), piece)]
    return commands


def drag(piece, place):
    return [w.move(f"s{piece}", at(place))]


def say(text, author="A"):
    return [f"CHAT<{author}> - {text}"]


def roll(number, author="A"):
    return [f"CHAT*** d6 = {number} *** <{author}>"]


def large_module():
    """A big hex map, and twelve displays drawn as SVG."""
    display = (
        '<x.Map mapName="Display {}"><x.BoardPicker><x.Board name="box" image="box.svg"/>'
        "</x.BoardPicker></x.Map>"
    )
    head, end, _ = w.BUILD_FILE.rpartition("</VASSAL.build.GameModule>")
    box = '<svg xmlns="http://www.w3.org/2000/svg" width="4900" height="4300"><rect width="100%" '
    entries = {
        "buildFile.xml": head + "".join(map(display.format, range(12))) + end,
        "images/field.png": w.png(4900, 4300, "tan"),
        "images/box.svg": box + 'height="100%" fill="silver"/></svg>',
    }
    return w.module_file(**entries)


def large_game(logs=26, pieces=2300, steps=12_000, seed=1):
    """A long game's logs, and where each piece ends. Two joins in five are inexact."""
    random = Random(seed)
    fillers = [f"macro;Action {n};Do it;{n},130;;;;false;;;counted" for n in range(36)]
    maps = ["Main"] * 12 + [f"Display {n}" for n in range(12)]

    def somewhere():
        x, y = pixel(f"{random.randint(1, 80):02}{random.randint(1, 60):02}")
        return f"{random.choice(maps)};{x};{y}"

    where = {f"{1_100_000_000_000 + n}": somewhere() for n in range(pieces)}
    ids = list(where)
    types = {
        piece: w.chain(
            [*w.UNIT_TRAITS, *fillers[: n % 37], f"piece;;;unit.png;{f'Unit {n}' * (n % 10 > 0)}"]
        )
        for n, piece in enumerate(ids)
    }
    files = []
    for number in range(logs):
        if number % 5 in (1, 3):
            where |= {piece: somewhere() for piece in random.sample(ids, random.randint(1, 56))}
        start = [f"PLAYER\t{w.PASSWORD}\tPlayer A\tBlue"]
        for n, piece in enumerate(ids):
            states = w.chain(["null", "1", *[""] * (n % 37), f"null;{n};0"])
            start += [
                "+/" + w.join([piece, types[piece], states], "/"),
                w.stack(f"s{piece}", where[piece], piece),
            ]
        played = []
        for step in range(steps // logs + (number < steps % logs)):
            if step % 10 == 9:
                played.append(roll(random.randint(1, 6)))
                continue
            piece, taken = random.choice(ids), set(where.values())
            while (place := somewhere()) in taken:
                pass
            # By the piece's own id, and into a new stack, as a single counter is dragged.
            played.append([w.move(piece, place), w.stack(f"n{number}-{step}", place, piece)])
            where[piece] = place
        files.append(w.log_file(start, played, module=""))
    return files, where
