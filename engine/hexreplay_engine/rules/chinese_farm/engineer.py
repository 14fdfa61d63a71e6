"""What the Canal's barriers cannot see of the Engineer's duty to stay put."""

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import EXITED
from hexreplay_engine.rules.chinese_farm.canal import identity
from hexreplay_engine.rules.chinese_farm.play import ChineseFarm
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()


@rules.check("11.21", on=ev.Moved)
def does_not_leave_the_map_from_the_canal(play: ChineseFarm, event: ev.Moved) -> Reports:
    for unit in map(play.unit, event.pieces):
        state = play.canal.engineers.get(unit.id)
        if state and state.committed and event.path == (EXITED,):
            message = f"{unit.counter.name} left the map. Once beside the Canal it stays there."
            yield Fault(message, unit.id, (play.ground.basis, identity(unit)))
