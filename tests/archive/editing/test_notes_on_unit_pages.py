def test_a_units_page_keeps_a_struck_out_steps_note_and_an_old_lines_links(opening):
    old = opening.game.main
    opening.note(7, "Rash.", unit="israeli-armor-7")
    opening.note(1, "Wait for #12.", unit="israeli-armor-7")
    opening.correct(7, "")
    page = f"/games/{opening.id}/units/israeli-armor-7"
    assert "Rash." in opening.client.get(page).text
    assert ">#12</a>" in opening.client.get(f"{page}?branch={old}").text
