"""Rewrites Outlook's own formats, ``.msg`` and ``winmail.dat``, as ordinary mail."""

from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime
from typing import TYPE_CHECKING

from hexreplay.ingest.file_types import TNEF_MARK
from hexreplay.text import decode
from hexreplay_engine.problems import UnreadableError

if TYPE_CHECKING:
    from oxmsg.storage import Storage

# The numbers of properties, from [MS-OXPROPS].
_IDS = {"Message-ID": 0x1035, "References": 0x1039, "In-Reply-To": 0x1042}
_RICH_TEXT, _SENDER_NAME, _SENDER_SMTP, _SENDER_ADDRESS = 0x1009, 0xC1A, 0x5D01, 0xC1F


def as_mime(data: bytes) -> bytes:
    """Return the message that a ``.msg`` or a ``winmail.dat`` holds."""
    from olefile import OleFileIO
    from oxmsg.storage import Storage

    try:
        if data.startswith(TNEF_MARK):
            return _from_tnef(data).as_bytes()
        with OleFileIO(data) as ole:
            return _from_msg(Storage.from_ole(ole))
    except Exception as error:  # The libraries let every kind of error out of a damaged file.
        raise UnreadableError(
            "This Outlook message is damaged. Save it again, or as an .eml file."
        ) from error


def _from_tnef(data: bytes) -> EmailMessage:
    from tnefparse import TNEF

    tnef = TNEF(data)
    plain, html = (decode(t)[0] if isinstance(t, bytes) else t for t in (tnef.body, tnef.htmlbody))
    mime = _with_text(plain, html, None if plain or html else tnef.rtfbody)
    for each in tnef.attachments:
        mime.add_attachment(each.data, "application", "octet-stream", filename=each.long_filename())
    return mime


def _from_msg(storage: "Storage") -> bytes:
    from compressed_rtf import decompress
    from oxmsg import Message

    message = Message(storage)
    text, rich = message.properties.str_prop_value, message.properties.binary_prop_value(_RICH_TEXT)
    plain, html = message.body, message.html_body
    mime = _with_text(plain, html, decompress(rich) if rich and not (plain or html) else None)
    for each, within in zip(message.attachments, storage.iter_attachment_storages(), strict=True):
        data, name = each.file_bytes or b"", each.file_name
        if enclosed := [inner for inner in within.storages if inner.name.endswith("3701000D")]:
            if each.properties.int_prop_value(0x3705) == 5:  # A message, and no other object.
                mime.add_attachment(_parsed(_from_msg(_as_root(enclosed[0]))))
        elif each.mime_type == "multipart/signed":  # It holds the text and the files again.
            mime = _parsed(data)
        else:
            mime.add_attachment(data, "application", "octet-stream", filename=name or "attachment")
    # Within one firm's Exchange server, a sender's address is no e-mail address.
    address = text(_SENDER_SMTP) or text(_SENDER_ADDRESS) or ""
    stored = {
        "From": _person(text(_SENDER_NAME) or "", address) or message.sender,
        "To": ", ".join(_person(each.name, each.email_address) for each in message.recipients),
        "Subject": message.subject,
        "Date": format_datetime(message.sent_date) if message.sent_date else "",
        "Auto-Submitted": "auto-replied" * message.message_class.upper().startswith("REPORT."),
        **{name: text(number) for name, number in _IDS.items()},
    }
    sent = {name.lower(): value for name, value in message.message_headers.items()}
    headers = {name: sent.get(name.lower()) or value for name, value in stored.items()}
    lines = (f"{name}: {' '.join(value.split())}\n" for name, value in headers.items() if value)
    return "".join(lines).encode(errors="replace") + mime.as_bytes()


def _as_root(storage: "Storage") -> "Storage":
    """Return an enclosed message with the longer header that a file's own properties have."""
    streams = (
        replace(each, bytes_=each.bytes_[:24] + bytes(8) + each.bytes_[24:])
        if each.name.startswith("__properties")
        else each
        for each in storage.streams
    )
    return replace(storage, streams=tuple(streams))


def _person(name: str, address: str) -> str:
    return f'"{name}" <{address}>' if "@" in address else name


def _parsed(data: bytes) -> EmailMessage:
    return message_from_bytes(data, EmailMessage, policy=policy.default.clone(refold_source="none"))


def _with_text(plain: str | None, html: str | None, rich: bytes | None) -> EmailMessage:
    from striprtf.striprtf import rtf_to_text

    mime = EmailMessage()
    text = rtf_to_text((rich or b"").decode("latin-1"), errors="replace")  # type: ignore[no-untyped-call]
    mime.set_content(plain or html or text, subtype="html" if html and not plain else "plain")
    return mime
