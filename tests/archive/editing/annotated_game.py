"""One game, worked on through the site's routes."""

from hexreplay.store import streams
from hexreplay.store.records import FindingAccepted, Note, NoteWritten

# The steps of tests/logs/chinese-farm-opening.txt:
#  1 Israeli Movement   2 2311-…-1911   3 2510 -> 1912   4 Israeli Combat   5 attack on 1811
#  6 retreat to 1512   7 advance   8 Egyptian Movement   9 1809-1810   10 1512-…-1812
# 11 Egyptian Combat   12 1810 vs 1811   13 eliminate   14 1812 vs 1912   15 retreat   16 Turn 2

DUEL = """Title: Chinese Farm
Scenario: custom
Map: blank
place Israeli 4-3-12 1010
place Israeli 4-3-12 1210
place Egyptian 1-2-8 infantry 1011
place Egyptian 1-2-8 infantry 2020
Turn 1 Israeli Combat (Active)
"""


class Study:
    def __init__(self, archive, client, game):
        self.archive, self.client, self.id = archive, client, game

    @property
    def game(self):
        return self.archive.stored(self.id).game

    def at(self, step, branch=None):
        return self.game.step_id(step, branch)

    def post(self, route, status=200, **body):
        end = self.archive.log.end
        answer = self.client.post(f"/games/{self.id}/{route}", json=body)
        assert answer.status_code == status, answer.text
        assert status == 200 or self.archive.log.end == end
        return answer.json

    def vary(self, step, orders=None, branch=None, status=200, author="Player A", **more):
        where = {"at": self.at(step, branch), "branch": branch, "author": author}
        return self.post("variations", status, orders=orders, **where, **more)

    def drag(self, step, unit, to, branch=None, status=200):
        """The unit may be given by its hex."""
        stack = self.board(step, branch).stacks.get(unit, [unit])
        return self.vary(step, None, branch, status, drag={"unit": stack[0], "to": to})

    def correct(self, step, orders=None, status=200, **more):
        where = {"at": self.at(step), "author": "Player B"}
        return self.post("corrections", status, orders=orders, **where, **more)

    def order(self, step, branch=None):
        query = {"at": self.at(step, branch), "branch": branch}
        return self.client.get(f"/games/{self.id}/order", query_string=query).json["order"]

    def board(self, step=None, branch=None):
        return self.archive.view(self.id, branch).board(step)

    def branches(self):
        return self.client.get(f"/api/v1/games/{self.id}/branches").json

    def _record(self, record):
        self.archive.log.append(
            streams.encode_records(self.archive.notebook(self.id).head, [record])
        )

    def note(self, step, text="", branch=None, id=None, **fields):
        name = id or f"note{self.archive.log.end}"
        self._record(
            NoteWritten(Note(name, self.at(step, branch), text=text, **fields), streams.now())
        )

    def accept(self, rule, step, acceptance="agreed", author=""):
        at = None if step is None else self.at(step)
        self._record(FindingAccepted(rule, at, acceptance, streams.now(), author))

    def notes(self, step, branch=None):
        return [note.text for note in self.archive.notebook(self.id).at(self.at(step, branch))]


def said(answer):
    return " ".join(problem["message"] for problem in answer["problems"])


def pack_giving(archive, result):
    """A pack whose Active table has this result for a 3 at +2, where the title's has Ax."""
    layer = f'[[charts.Active.layers]]\nprovenance = "supplied"\nrows.3 = "{". " * 7}{result}"\n'
    return archive.library.begin("chinese-farm", "My box", {"charts.toml": layer}, "Typed")
