"""Several messages: their order, their games, their quotations and their dice."""

from email import message_from_bytes, policy

import pytest

from tests.archive.ingest.mail.mailboxes import (
    HEADER,
    OPENING,
    SERVER,
    A,
    B,
    C,
    letter,
    outlook,
    quoted,
    read,
    texts,
    wrote,
)
from tests.archive.vassal import writer as w

ORDERS = OPENING.splitlines()
ATTACK = "Israeli Combat (Mobile)\n1911, 1912 vs 1811\n"
FIRST = letter(1, OPENING)
RETREAT = "retreat 1811-1711"


def only(*letters):
    found = read(*letters)
    assert found.problems == []
    (game,) = found.games
    return game


def after_opening(*letters):
    lines = texts(only(FIRST, *letters))
    assert lines[: len(ORDERS)] == ORDERS
    return lines[len(ORDERS) :]


def test_messages_go_by_their_true_time_and_replies_follow_what_they_answer():
    east = letter(2, "2303-2203", answers=[1], zone=12)
    west = letter(3, "2309-2209", B, answers=[1], zone=-11)
    wrong_clock = letter(4, "2306-2307", answers=[1, 3], hour=-500)
    game = only(wrong_clock, west, east, FIRST)
    assert texts(game)[-3:] == ["2303-2203", "2309-2209", "2306-2307"]
    assert game[1].date == "2024-03-01T11:00:00+00:00"


def test_copies_count_once_but_the_same_words_later_count_again():
    roll = letter(2, "roll 3", answers=[1])
    by_list = letter(2, "roll 3\n-- \nThe list's footer", answers=[1])
    renamed = letter(2, "roll 3", answers=[1], id="other")
    again = letter(3, "roll 3", answers=[1, 2])
    assert after_opening(roll, roll, by_list, renamed, again) == ["roll 3", "roll 3"]


def test_a_message_has_the_same_name_in_any_mailbox():
    reply = letter(2, RETREAT, B, answers=[1])
    assert only(reply)[0].message == only(FIRST, reply)[1].message != only(FIRST)[0].message


@pytest.mark.parametrize(
    "text",
    [
        f"{RETREAT}\n\n{wrote(A)}{quoted(OPENING)}",
        f"{wrote(A)}{quoted(OPENING)}\n{RETREAT}",
        f"> Turn 1 Israeli Movement\n{RETREAT}\n> 2510 -> 1912",
        f"{RETREAT}\nOn Fri, 1 Mar 2024 at 09:00, Player A <\na@example.org> wrote:\n{OPENING}",
        f"{RETREAT}\n\n> On 1 Mar 2024, at 09:00, {A} wrote:\n>\n{quoted(OPENING)}",
        RETREAT + outlook(A, OPENING),
        f"{RETREAT}\n{'_' * 32}\nVon: {A}\nGesendet: Freitag\nAn: {B}\nBetreff: x\n\n{OPENING}",
        outlook(A, OPENING.replace("2510", f"{RETREAT}\n2510")),
        outlook(A, OPENING.replace("1912", f"1912: {RETREAT}")),
        f"> Turn 1 Israeli Movement\n> 2311-2211-2111-\n2011-1911\n> 2510 -> 1912\n{RETREAT}",
        f"{OPENING}{RETREAT}",
    ],
    ids=[
        *("above", "below", "inline", "unmarked", "apple", "outlook", "german"),
        *("typed into outlook", "added to a line", "spilt", "whole log again"),
    ],
)
def test_quoted_orders_count_once(text):
    lines = after_opening(letter(2, text, B, answers=[1]))
    assert [line for line in lines if line not in HEADER] == [RETREAT]


def test_an_order_that_is_truly_given_again_is_no_quotation():
    text = f"2510 -> 1912\n{wrote(A)}{quoted(OPENING)}"
    assert after_opening(letter(2, text, answers=[1])) == ["2510 -> 1912"]


def test_an_order_that_was_altered_in_a_quotation_is_a_problem():
    game = only(FIRST, letter(2, quoted(OPENING.replace("1912", "1913")), B, answers=[1]))
    assert [line.text for line in game[1].lines if line.problem] == ["> 2510 -> 1913"]


@pytest.mark.parametrize("quote", [lambda by, text: wrote(by) + quoted(text), outlook])
def test_orders_that_survive_only_in_a_quotation_are_read_once_and_noted(quote):
    second = f"{ATTACK}\n{quote(A, OPENING)}"
    third = f"{RETREAT}\n{quote(A, second)}"
    fourth = f"advance 1911-1811\n{quote(B, third)}"
    last = letter(5, f"Egyptian Movement\n{quote(A, fourth)}", B, answers=[1, 2, 3, 4])
    found = read(FIRST, letter(4, fourth, answers=[1, 2, 3]), last)
    (game,) = found.games
    assert texts(game) == [
        *ORDERS,
        *ATTACK.splitlines(),
        RETREAT,
        "advance 1911-1811",
        "Egyptian Movement",
    ]
    assert [each.author for each in game[1:3]] == ["Player A", "Jöhn Player B"]
    assert game[2].message == only(letter(3, RETREAT))[0].message
    assert found.notes[0].startswith(
        "2 messages from Player A and Jöhn Player B could be found only"
    )


def test_a_missing_message_is_not_taken_for_a_like_one_of_long_ago():
    moves = [RETREAT, "2303-2203", "2309-2209", "2306-2307"]
    earlier = [letter(at, move, answers=[1]) for at, move in enumerate(moves, 2)]
    reply = letter(9, f"advance 1911-1811\n{quoted(RETREAT)}", answers=[1, 8])
    assert after_opening(*earlier, reply) == [*moves, RETREAT, "advance 1911-1811"]


def test_a_forwarded_game_is_read_whether_inline_or_attached():
    inline = f"---------- Forwarded message ---------\nFrom: {A}\nDate: Friday\n\n{OPENING}"
    cover = message_from_bytes(letter(2, "", C, subject="Look"), policy=policy.default)
    cover.add_attachment(message_from_bytes(FIRST, policy=policy.default))
    for mail in (letter(2, inline, C, subject="Fwd: Our game"), cover.as_bytes()):
        game = only(mail)
        assert (texts(game), game[0].author) == (ORDERS, "Player A")


def test_a_mailbox_is_split_into_games_and_other_mail_is_only_counted():
    mukden = "Title: Mukden\nScenario: Guerrilla\n"
    rematch = HEADER + "Turn 1 Israeli Movement\n2303-2203\n"
    found = read(
        FIRST,
        letter(2, OPENING, to=C),
        letter(3, mukden, subject="Next"),
        letter(4, "Turn 1 Egyptian Movement\n1809-1810", B, subject="GT1 Egyptian: our game"),
        letter(5, "Egyptian Movement\n1807-1808", C, answers=[2]),
        letter(6, "Secret plans\nCome at 1930", B, subject="Dinner", answers=[1]),
        letter(7, "Secret: the season 2019-2020\nCall 555-0102", C, subject="Club"),
        letter(8, "Secret offer: Chinese Farm is back in print", C, subject="Chinese Farm sale"),
        letter(9, "Result: Egyptian concedes", B, answers=[1]),
        letter(10, rematch, answers=[1, 9]),
    )
    assert [texts(game) for game in found.games] == [
        [*ORDERS, "Turn 1 Egyptian Movement", "1809-1810", "Result: Egyptian concedes"],
        [*ORDERS, "Egyptian Movement", "1807-1808"],
        mukden.splitlines(),
        rematch.splitlines(),
    ]
    assert found.skipped == ["3 messages about no game"]
    assert "Secret" not in repr(found)


def test_mail_with_no_game_in_it_says_so():
    (problem,) = read(letter(1, "Dinner on Friday?")).problems
    assert problem.message.startswith("No game was found in 1 message.")


def served(number, text, to=A, **how):
    return letter(number, text, SERVER, to, subject="Dice", **how)


def test_each_players_copy_of_a_roll_counts_once_and_a_second_roll_counts_again():
    attacks = letter(2, f"{ATTACK}1909 vs 1809", answers=[1])
    rolls = [
        served(3, "Dear A,\nYour dice are: 4"),
        served(4, "Dear B,\nYour dice are: 4", B, hour=3),
        served(5, "Dear A,\nYour dice are: 4", hour=3.02),
        served(6, "Dear B,\nYour dice are: 4", B, hour=3.02),
    ]
    reply = letter(7, f"{RETREAT}\n{wrote(SERVER)}> Dear B,\n> Your dice are: 4", B, answers=[1, 6])
    assert after_opening(attacks, *rolls, reply)[3:] == ["roll 4", "roll 4", RETREAT]


def test_dice_that_were_rolled_first_wait_for_their_attacks():
    declared = after_opening(served(2, "Your dice are: 4"), letter(3, ATTACK, answers=[1]))
    assert declared == [*ATTACK.splitlines(), "roll 4"]
    typed = letter(3, "1911 vs 1811; roll 4", answers=[1])
    assert after_opening(served(2, "Your dice are: 4"), typed) == ["1911 vs 1811; roll 4"]


def test_an_attack_that_was_told_only_to_the_server_is_read():
    roll = served(2, "Your dice are: 4\nDescription: 1911 vs 1811")
    reply = letter(3, RETREAT, B, answers=[1])
    assert after_opening(roll, reply) == ["1911 vs 1811", "roll 4", RETREAT]


def test_a_forwarded_roll_is_read_and_a_roll_that_cannot_be_found_is_a_problem():
    attack = letter(2, ATTACK, answers=[1])
    forwarded = letter(3, "Here it is." + outlook(SERVER, "Your dice are: 4"), answers=[1])
    assert texts(only(FIRST, attack, forwarded), "dice") == ["roll 4"]
    game = only(FIRST, attack, served(3, "Four pips came up."))
    assert "rolls cannot be found" in game[2].lines[0].problem


def test_attached_logs_and_tables_are_read_with_the_message_as_commentary():
    first = letter(
        1, "My turn is attached.", files={"t1.txt": OPENING.encode(), "map.pdf": b"%PDF"}
    )
    again = letter(2, "Mine too.", B, answers=[1], files={"t2.txt": f"{OPENING}{RETREAT}".encode()})
    table = letter(3, "", answers=[1, 2], files={"t3.csv": b"From,To\n2303,2203\n"})
    found = read(first, again, table)
    lines = [line for line in texts(found.games[0]) if line not in HEADER]
    assert lines == [*ORDERS[2:], "My turn is attached.", RETREAT, "Mine too.", "2303 -> 2203"]
    assert found.skipped == ["box.mbox/map.pdf"]


def test_what_is_zipped_with_an_attached_vassal_log_is_named_as_skipped():
    sent = w.zipped({"1.vlog": w.log_file(w.START, w.STEPS), "plan.txt": "Go left."})
    found = read(letter(1, "My turn.", files={"turn.zip": sent}))
    assert (len(found.vassal), found.skipped) == (1, ["box.mbox/turn.zip/plan.txt"])


def test_a_roll_for_some_other_game_never_decides_an_attack():
    attack, roll = letter(3, ATTACK, answers=[1]), served(4, "Your dice are: 4")
    for stranger in (served(2, "1d20 = 5"), served(2, "1d6 = 5", f"{A}, {C}")):
        assert texts(only(FIRST, stranger, attack, roll), "dice") == ["roll 4"]
    spare = only(FIRST, served(2, "1d6 = 5"), attack, roll)[1]
    assert "more rolls than the next attacks need" in spare.lines[0].problem


def test_moves_in_a_note_to_the_server_are_read_unless_they_were_sent_as_well():
    roll = served(3, f"Request: 6-sided die x 1\n4\nMessage from A:\n2303-2203\n{ATTACK}")
    orders = ["2303-2203", *ATTACK.splitlines(), "roll 4"]
    assert after_opening(roll) == orders
    assert after_opening(letter(2, f"2303-2203\n{ATTACK}", answers=[1]), roll) == orders


def test_the_same_roll_and_result_twice_running_are_both_read():
    twice = [letter(number, "roll 3\nD2", answers=[1]) for number in (2, 3)]
    assert after_opening(*twice) == ["roll 3", "D2"] * 2
