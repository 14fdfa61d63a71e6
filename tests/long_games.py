"""A legal typed game of any length."""

from itertools import count, islice

COLUMNS = range(3, 28)
RANKS = {"Israeli": ("4-3-12", (2, 5, 8, 11)), "Egyptian": ("1-2-8", (19, 22, 25, 28))}


def marching(steps):
    """Each side's hundred units go a hex south in odd turns, and back in even ones.

    A turn is 202 steps: a heading and a hundred moves for each side, column by column.
    """
    lines = ["Title: Chinese Farm", "Scenario: custom", "Map: blank"]
    for side, (factors, rows) in RANKS.items():
        lines += [f"place {side} {factors} {c:02}{r:02}" for c in COLUMNS for r in rows]

    def orders():
        for turn in count(1):
            for side, (_, rows) in RANKS.items():
                yield f"Turn {turn} {side} Movement"
                for column, row in ((c, r) for c in COLUMNS for r in rows):
                    here, there = (row, row + 1) if turn % 2 else (row + 1, row)
                    yield f"{column:02}{here:02}-{column:02}{there:02}"

    return "\n".join([*lines, *islice(orders(), steps), ""])
