"""Tiny games on a blank map, whose figures can be worked out by hand."""

import io

from hexreplay.ingest.importing import import_logs
from hexreplay.ingest.unpacking import Upload


def log(name, israeli="Player A", egyptian="Player B", points=(), result="", head="", kill=False):
    """One turn for each figure of ``points``, which the Israeli is awarded in it.

    With ``kill``, an Israeli attack on 1011 eliminates its defender in turn 1.
    """
    lines = [
        f"Title: Chinese Farm\nScenario: custom\nMap: blank\nName: {name}",
        f"Israeli: {israeli}\nEgyptian: {egyptian}\n{head}",
        "place Israeli 4-3-12 1010\nplace Egyptian 1-2-8 1011",
    ]
    for turn, award in enumerate(points, 1):
        lines.append(f'Turn {turn} Israeli Combat (Mobile)\nvp Israeli +{award} "agreed"')
        if kill and turn == 1:
            lines.append("1010 vs 1011; De")
    return "\n".join([*lines, f"Result: {result}" if result else ""])


def store(archive, text):
    outcome = import_logs(archive, [Upload("log.txt", io.BytesIO(text.encode()))])
    assert outcome.problems == []
    return outcome.games[0].id


def season(archive):
    """Four games by people and one by the machine, stored in this order."""
    logs = {
        "Spring": log("Spring", points=(10, 20), result="Israeli Marginal", kill=True,
                      head="Date: 15 March 2023\nTags: ladder, Teaching"),
        "Summer": log("Summer", "Player B", "Player A", (30, 10, 5), "Israeli concedes",
                      "Date: 2024-07\nTags: Ladder", kill=True),
        "Autumn": log("Autumn", "Plàyer Ç", "player a", (20,), "Draw", "Date: 6/10/2024"),
        "Winter": log("Winter", points=(40, 1000)) + "\n{ The Café at the crossroads held out. }",
        "Robot": log("Robot", points=(500,), result="Israeli Decisive", head="Machine: seed 1"),
    }  # fmt: skip
    return {name: store(archive, text) for name, text in logs.items()}
