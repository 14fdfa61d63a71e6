"""The one check of who may do what with a game, an article or a pack."""

from hexreplay.auth.accounts import Account
from hexreplay.store.access import Right
from hexreplay.store.records import Grant


def allows(grant: Grant, account: Account | None, right: Right) -> bool:
    """Whether a grant gives an account a right. With no account, it is a stranger who asks."""
    owns = bool(account and (account.admin or account.name == grant.owner))
    edits = owns or bool(account and account.name in grant.editors)
    plays = edits or bool(account and account.name in dict(grant.seats))
    return {
        "share": owns,
        "edit": edits,
        "list": plays or grant.visibility == "public",
        "read": plays or grant.visibility != "private",
    }[right]


def sees_hidden_pieces(grant: Grant, account: Account | None) -> bool:
    """Whether an account is the owner, who has the logs. An administrator may be his opponent."""
    return bool(account and (account.name == grant.owner or (account.admin and not grant.owner)))
