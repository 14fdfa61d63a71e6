"""The key that an unlisted thing's link must carry, where its address is made from its name."""

import re
import unicodedata

from hexreplay.auth.accounts import Accounts
from hexreplay.store import articles, grants
from hexreplay.store.encoding import decode
from hexreplay.store.event_log import EventLog

KEY_LENGTH = 20


def link_key(log: EventLog, thing: grants.Resource) -> str:
    """Return the key, or nothing if the address cannot be guessed as it is."""
    _, kind, name = thing.split(":", 2)
    if kind == "pack" or (kind == "article" and _is_named_for_its_title(log, name)):
        return Accounts(log).signature(thing)[:KEY_LENGTH]
    return ""


def _is_named_for_its_title(log: EventLog, slug: str) -> bool:
    """Whether a slug can be guessed. A member's ends in ten random characters, but an older one may
    end in ten letters of its title."""
    if not (ending := re.search(r"-([a-z2-7]{10})$", slug)):
        return True
    titles = (decode(first)[1].title for first in log.stream(articles.article_stream(slug), 1))
    plain = unicodedata.normalize("NFKD", "".join(titles)).lower()
    return ending[1] in re.sub(r"[^a-z0-9]", "", plain)
