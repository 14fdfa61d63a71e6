"""A write that loses a race is tried again, but one that clashes with another's edit is not."""

import pytest

from hexreplay.errors import ConflictError, EditConflictError
from hexreplay.store.streams import retry_on_conflict


def failing(*errors):
    waiting = list(errors)

    def write():
        if waiting:
            raise waiting.pop(0)
        return "written"

    return write


def test_the_last_attempt_may_succeed():
    assert retry_on_conflict(failing(ConflictError, ConflictError), 3) == "written"


def test_a_race_that_is_lost_every_time_is_a_conflict():
    with pytest.raises(ConflictError):
        retry_on_conflict(failing(ConflictError, ConflictError, ConflictError), 3)


def test_a_clash_of_edits_is_not_tried_again():
    with pytest.raises(EditConflictError):
        retry_on_conflict(failing(EditConflictError), 3)
