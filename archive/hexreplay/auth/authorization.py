"""An archive as one visitor has it.

Pages, pictures, exports and jobs are all made from one of these, so none has a check of its own
to forget. What may not be read is not there, and a write that is not allowed fails at the log.
"""

from hexreplay.archive import Archive
from hexreplay.auth.accounts import Accounts
from hexreplay.auth.restricted_stores import RestrictedFiles, RestrictedLog, RestrictedModules
from hexreplay.auth.restricted_titles import RestrictedTitles
from hexreplay.auth.visitor_access import PublicAccess, VisitorAccess


def for_visitor(access: VisitorAccess) -> Archive:
    """Return the archive as a member or a stranger has it."""
    whole, visitor = access.whole, access.visitor
    catalogue = whole.catalogue.visible_to(None if visitor and visitor.admin else access.account)
    modules = RestrictedModules(access, catalogue)
    return whole.narrowed(access, *_log_and_titles(access), modules, catalogue)


def as_published(whole: Archive) -> Archive:
    """Return the archive as a static site shows it, which cannot ask who is reading."""
    if Accounts(whole.log).exist():
        return for_visitor(VisitorAccess(whole, None))
    access = PublicAccess(whole, None)
    return whole.narrowed(access, *_log_and_titles(access), whole.modules, whole.catalogue)


def _log_and_titles(access: VisitorAccess) -> tuple[RestrictedLog, RestrictedTitles]:
    log = RestrictedLog(access)
    return log, RestrictedTitles(access, log, RestrictedFiles(access))
