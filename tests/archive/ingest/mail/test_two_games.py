"""Two games that the same players play at once, under one subject."""

from tests.archive.ingest.mail.mailboxes import B, correspondence, letter, mbox, texts

HEAD = "Title: Chinese Farm\nScenario: I\nTurn 1 Israeli Movement\n"


def test_each_answer_goes_to_the_game_that_it_answers():
    box = [
        letter(1, f"{HEAD}2311-2211\n"),
        letter(2, f"{HEAD}2309-2209\n"),
        letter(3, "Egyptian Movement\n1809-1810\n", B, answers=[1]),
        letter(4, "Egyptian Movement\n1811-1812\n", B, answers=[2]),
    ]
    assert [texts(game)[3:] for game in correspondence({"box": mbox(box)}).games] == [
        ["2311-2211", "Egyptian Movement", "1809-1810"],
        ["2309-2209", "Egyptian Movement", "1811-1812"],
    ]
