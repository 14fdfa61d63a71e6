from tests.archive.auth.members import Club


def test_a_members_pages_are_not_kept_for_the_back_button(archive):
    page = Club(archive).client("owner").get("/articles/new")
    assert "no-store" in page.headers["Cache-Control"]


def test_the_page_that_shows_a_new_token_is_not_kept(club):
    page = club.client("member").post("/account/tokens", follow_redirects=True)
    assert ("hxr_" in page.text, "no-store" in page.headers["Cache-Control"]) == (True, True)
