from tests.archive.auth.members import Club


def test_a_members_pages_are_not_kept_for_the_back_button(archive):
    page = Club(archive).client("owner").get("/articles/new")
    assert "no-store" in page.headers["Cache-Control"]
