"""One side's order of battle, as a tree of formations."""

import re
from collections.abc import Mapping, Sequence

_BATTALION = re.compile(r"\w+/(\d+)")


class Formations:
    """One side's formations, as a tree."""

    def __init__(self, tree: Mapping[str, Sequence[str]]) -> None:
        self._above = {part: whole for whole, parts in tree.items() for part in parts}
        every = (name for whole, parts in tree.items() for name in (whole, *parts))
        self.names = tuple(dict.fromkeys(every))
        """In the order of the rulebook."""

    @property
    def tops(self) -> list[str]:
        """Return the formations that are part of no other."""
        return [name for name in self.names if name not in self._above]

    def parts(self, formation: str) -> list[str]:
        return [part for part, whole in self._above.items() if whole == formation]

    def lineage(self, formation: str, designation: str = "") -> tuple[str, ...]:
        """Return a unit's formations, highest first. A designation like 1/52 gives the brigade."""
        line = [formation] if formation else []
        if battalion := _BATTALION.fullmatch(designation):
            known = (n for n in self.names if re.fullmatch(rf"{battalion[1]}\b.* Bde", n))
            brigade = next(known, f"{battalion[1]} Bde")
            if brigade in self._above or not line:
                line = [brigade]
            elif brigade != formation and not formation.endswith(" Bde"):
                line.append(brigade)
        while line and line[0] in self._above:
            line.insert(0, self._above[line[0]])
        return tuple(line)
