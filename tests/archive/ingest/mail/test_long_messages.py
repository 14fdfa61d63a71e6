"""A message past the limit on its text is not read, and its game is not stored without it."""

import pytest

from tests.archive.ingest.mail import mailboxes as m
from tests.archive.ingest.mail.mailboxes import OPENING, correspondence, letter, texts

PROSE = "Some words of prose go here, and on, and on.\n"
MEGABYTE_OF_PROSE = PROSE * (2**20 // len(PROSE) + 1)


def multipart(kind, *parts):
    head = letter(1, "").partition(b"Content-Type")[0].rstrip()
    body = "".join(f"--b\nContent-Type: text/{form}\n\n{text}\n" for form, text in parts)
    return head + f"\nContent-Type: multipart/{kind}; boundary=b\n\n{body}--b--\n".encode()


@pytest.mark.parametrize("parts", [1, 3])
def test_only_the_beginning_is_read_and_nothing_is_stored(cli, file, parts):
    text = MEGABYTE_OF_PROSE * (3 // parts)
    message = multipart("mixed", ("plain", OPENING + text), *[("plain", text)] * (parts - 1))
    ((passage,),) = correspondence({"a.eml": message}).games
    assert len(passage.lines) < 1000
    answer = cli.json("import", file(message, "a.eml"), status=1)
    assert "2 MB for the text of one message" in answer["problems"][0]["message"]
    assert answer["games"] == []


def test_a_long_version_that_is_not_the_one_read_does_no_harm():
    message = multipart("alternative", ("plain", OPENING), ("html", MEGABYTE_OF_PROSE * 3))
    found = correspondence({"a.eml": message})
    assert (found.problems, texts(found.games[0])) == ([], OPENING.splitlines())


@pytest.mark.parametrize("style", ["marks", "outlook"])
def test_a_thread_that_is_quoted_whole_is_kept_once_and_a_lost_message_is_still_found(style):
    """Four messages are missing, so the first to quote them must be read to its full depth."""
    orders = [f"2311-22{number:02}" for number in range(40)]
    letters, before = [], ""
    for number, order in enumerate(orders):
        sender, other = (m.A, m.B) if number % 2 else (m.B, m.A)
        quotation = (
            m.wrote(other) + m.quoted(before) if style == "marks" else m.outlook(other, before)
        )
        before = f"{order}\n{quotation}" if number else f"{m.OPENING}{order}\n"
        letters.append(m.letter(number, before, sender, answers=range(number)))
    (game,) = m.read(*letters[:28], *letters[32:]).games
    assert m.texts(game)[-40:] == orders
    assert len(game[-1].lines) < 30
