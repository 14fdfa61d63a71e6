"""Referees and scores a VASSAL game that is bound to a title."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from hexreplay_engine.analysis.review import Review, review
from hexreplay_engine.inference.bound import judging
from hexreplay_engine.inference.bound.results import Reading
from hexreplay_engine.inference.bound.translation import Translation
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.conventions import Omission
from hexreplay_engine.referee.findings import Finding
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import RULEBOOKS

_UNKNOWN_UNITS = (
    "Not checked, for want of this attack's units. Say who attacked whom with Correct in the "
    "replay, and match each piece to a unit in the game's settings."
)


def review_bound(
    setup: GameSetup,
    translation: Translation,
    inferred: Mapping[int, Combat],
    omissions: Sequence[Omission],
) -> Review:
    """Review a VASSAL game that has a title: its score, its attacks, and what its moves show.

    Nothing inferred is ever a breach. The combats are those that the rules could size up, with
    the line's own numbers and piece ids.
    """
    rulebook, attacks, units = RULEBOOKS[setup.title.id], translation.attacks, translation.units
    rules = judging.rules_for_drags(rulebook, translation)
    assuming = partial(judging.assumptions, attacks)
    verdict = review(setup, translation.steps, replace(rulebook, rules=rules), assuming)
    findings, combats = list(verdict.findings), {}
    for number, combat in inferred.items():
        if ruled := verdict.combats.get(number):
            fought = (*units, *combat.attackers, *combat.defenders)
            reading = translation.readings.get(number, Reading())
            about = (attacks[number - 1], reading, {units[piece]: piece for piece in fought})
            combats[number] = judging.with_verdict(combat, ruled, *about)
        else:
            findings.append(Finding("unchecked", rulebook.combat, *combat.mark, _UNKNOWN_UNITS))
    # Most steps share a standing, and go on sharing it.
    distinct = {id(each): each for each in verdict.standings}
    told = {key: judging.with_omissions(each, omissions) for key, each in distinct.items()}
    return replace(
        verdict,
        findings=sorted(findings, key=lambda finding: finding.step),
        combats=combats,
        conditions=[{p: of[u] for p, u in units.items() if u in of} for of in verdict.conditions],
        standings=[told[id(each)] for each in verdict.standings],
        pending=[],
    )
