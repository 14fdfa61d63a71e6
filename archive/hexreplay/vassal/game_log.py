"""One VASSAL log of a game. It begins with a whole position."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from heapq import nlargest, nsmallest
from itertools import groupby, pairwise

from msgspec.structs import replace

from hexreplay.vassal.positions import Positions, digest, positions_of
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header

ADJUST = "adjust"
NOTHING: ev.Step = (ev.Acted("nothing"),)
_MARKS = 8
_FEWEST_REPLAYED = 2


@dataclass(eq=False)
class GameLog:
    """A VASSAL log as steps, with the means to tell how it meets the game's other logs."""

    file: str
    header: Header
    steps: Sequence[ev.Step]
    """Their events name no source until they are joined into a line."""
    digest: str
    saved: datetime | None = None
    """When VASSAL says that it wrote the log."""
    zipped: datetime | None = None
    """The zip entry's time, which is by the writer's own clock."""
    recovered: bool = False
    """It was cut out of a line that was stored without its logs, and its events name theirs."""
    secrets: list[str] = field(default_factory=list, repr=False)
    """The log's passwords, held only until the logs that came with it have been scrubbed."""
    export_mark: str = ""
    """Where hexreplay wrote it from, if it did. Not stored."""

    @cached_property
    def numbered_name(self) -> list[tuple[int, str]]:
        """The file's name as a sort key, so that ``turn 9`` comes before ``turn 10``."""
        pairs = re.findall(r"([0-9]{1,18})|([^0-9]+)", self.file.casefold())
        return [(int(digits or -1), text) for digits, text in pairs]

    @property
    def rank(self) -> tuple[datetime, list[tuple[int, str]], str]:
        """A sort key that puts earlier logs first, as far as dates and names tell."""
        return self.saved or self.zipped or datetime.min, self.numbered_name, self.digest

    @cached_property
    def positions(self) -> Positions:
        return positions_of(self.steps)

    @cached_property
    def passes(self) -> frozenset[int]:
        """The keys of every position that it is ever in."""
        return frozenset(self.positions.keys)

    def reaches(self, other: "GameLog") -> bool:
        """Whether the other begins at a position that this one is ever in."""
        return other.positions.keys[0] in self.passes

    def leads_to(self, other: "GameLog") -> bool:
        """Whether the other begins at a position that it took play in this one to reach."""
        return self.reaches(other) and self.positions.keys[0] != other.positions.keys[0]

    def passes_ids_to(self, other: "GameLog") -> bool:
        """Whether the other begins with a piece or a stack that this one made."""
        return not self.positions.made.isdisjoint(other.positions.inherited)

    def comes_before(self, other: "GameLog") -> bool:
        """Whether the other's first position or pieces show that it was played later."""
        return self.leads_to(other) or self.passes_ids_to(other)

    @cached_property
    def course(self) -> list[int]:
        """The positions that it goes through, without the steps that change nothing."""
        return [key for key, _ in groupby(self.positions.keys)]

    @cached_property
    def changes(self) -> list[int]:
        """What each step adds to the key. Pieces that the step leaves alone have no part in it."""
        return [after - before for before, after in pairwise(self.course)]

    def replayed_from(self, other: "GameLog") -> int | None:
        """Return the position from which the other plays this log's last moves again, if it does.

        It need not begin exactly there: a player may shift a piece, begin a log, and only then step
        through his opponent's.
        """
        ours, theirs = self.changes, other.changes
        if len(theirs) < _FEWEST_REPLAYED or theirs[0] not in ours:
            return None
        starts = (at for at, each in enumerate(ours[: 1 - _FEWEST_REPLAYED]) if each == theirs[0])
        return next(
            (self.course[at] for at in starts if ours[at:] == theirs[: len(ours) - at]), None
        )

    @cached_property
    def left(self) -> frozenset[int]:
        """The pieces that it moves, changes or removes, as they were at its start."""
        return self.positions.start - self.positions.end

    @cached_property
    def reached(self) -> frozenset[int]:
        """The pieces that it moves, changes or adds, as they are at its end."""
        return self.positions.end - self.positions.start

    def gap_to(self, other: "GameLog") -> int:
        """Count the pieces that differ between this log's end and the other's start."""
        end, start = self.positions.end, other.positions.start
        return len(end - start) + max(len(start) - len(end), 0)

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """A few values that a log shares with its neighbours, for finding its game among many.

        A capital begins those that no other game is likely to share.
        """
        positions = self.positions
        sure = (
            *(f"P{key % 2**48:x}" for key in (positions.keys[0], positions.keys[-1])),
            *(f"I{each}" for ids in positions[-2:] for each in nlargest(_MARKS, ids)[::-1]),
        )
        likely = (
            *(f"k{key % 2**48:x}" for keys in positions[1:3] for key in nsmallest(_MARKS, keys)),
            *(f"i{digest(each) % 2**48:x}" for each in nsmallest(_MARKS, positions.pieces)),
        )
        return tuple(dict.fromkeys((*sure, *likely)))


def step_actions(step: ev.Step) -> list[ev.Event]:
    """Return what a step did, for telling a repeat. Empty for a step that is only talk."""
    if is_adjustment(step):
        return [step[0]]
    done: list[ev.Event] = []
    for event in step:
        # Which pieces were placed or changed, and not how: that is written in each log's own way.
        if isinstance(event, ev.TraitsChanged | ev.Placed):
            done.append(ev.Acted("change", ev.pieces_in(event)))
        elif isinstance(event, ev.Moved):
            done.append(replace(event, source=ev.NOWHERE, by=""))
        elif not isinstance(event, ev.Said | ev.Stacked | ev.Concealed | ev.Restated):
            done.append(ev.unsourced(event))
    if not done and any(isinstance(event, ev.Stacked) for event in step):
        done.append(ev.Acted("restack"))
    return done


def is_adjustment(step: ev.Step) -> bool:
    """Whether a step was added to bridge a gap between two logs."""
    return bool(step) and isinstance(step[0], ev.Acted) and step[0].action == ADJUST
