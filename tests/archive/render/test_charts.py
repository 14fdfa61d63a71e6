from hexreplay.render.charts.series import dice_plot
from tests.archive.inference import skirmish
from tests.archive.vassal import pbem
from tests.archive.vassal import writer as w


def test_a_players_dice_are_charted_in_the_colour_of_their_side(cli, archive, client, file):
    """The Germans' player rolls first, and Cy has no side."""
    rolls = [pbem.roll(3, name) for name in ("Cy", "Bob", "Ann")]
    log = file(w.log_file(skirmish.START, [*rolls, *skirmish.STEPS.values()]))
    view = archive.view(cli.store(log, "--module", file(skirmish.MODULE)))
    drawn = {line.name: line.colour for line in dice_plot(view).series}
    assert (drawn["Ann"], drawn["Bob"]) == (view.colours["Allies"], view.colours["Germans"])
    assert len(set(drawn.values())) == 3
    cards = client.get(f"/games/{view.game.id}/luck").text.split('class="card tally"')
    (bobs,) = (card for card in cards if "Bob <span" in card)
    assert f"--bar: {view.colours['Germans']}" in bobs
