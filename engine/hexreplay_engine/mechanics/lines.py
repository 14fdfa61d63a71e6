"""Lines of supply and communication, kept up as hexes open and close."""

from hexreplay_engine.mechanics.hexsets import HexSet, HexSets, StepMasks, either


class LineTracer:
    """Finds the hexes that a line of any length reaches, starting from its last answer.

    A move opens or closes only a few hexes, so it is enough to look for ways round those.
    """

    def __init__(self, sets: HexSets, ways: StepMasks) -> None:
        self.ways, self._sets = ways, sets
        back = sets.reversed(ways)
        self._either_way = either(ways, back)
        self._both_ways = tuple(there & home for there, home in zip(ways, back, strict=True))
        self._starts = self._through = self._reached = 0
        self._in_sight = 0
        """The hexes that were reached, and those a step beyond: no others can change the answer."""

    def trace(self, starts: HexSet, through: HexSet) -> HexSet:
        """Return the starts, and every hex that a line through some hexes reaches from them."""
        through |= starts
        if starts == self._starts and not (through ^ self._through) & self._in_sight:
            return self._reached
        kept = self._reached & through
        if kept != self._reached or self._starts | starts != starts:
            kept = self._still_reached(kept, starts)
        self._starts, self._through = starts, through
        self._in_sight = self._sets.surveyed(kept | starts, through, self.ways)
        self._reached = self._in_sight & through
        return self._reached

    def _still_reached(self, kept: HexSet, starts: HexSet) -> HexSet:
        """Return those of the open hexes of the last answer that surely have a line still."""
        spread, former_starts = self._sets.spread, self._starts & ~starts
        unsure = (spread(self._reached ^ kept, self._either_way) | former_starts) & kept
        # If all the hexes around a gap are joined, each old line can go round it.
        linked, may_go_round = starts, not former_starts
        while unsure:
            front = unsure & -unsure
            left = kept ^ front
            while front and not front & linked:
                if may_go_round and not unsure & left:
                    return kept
                front = spread(front, self._both_ways) & left
                left ^= front
            if front:
                linked, may_go_round = linked | kept ^ left, False
            else:
                unsure, kept = unsure | spread(kept ^ left, self._either_way), left
            unsure &= left
        return kept
