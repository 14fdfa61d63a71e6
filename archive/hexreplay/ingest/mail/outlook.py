"""Rewrites Outlook's own formats, ``.msg`` and ``winmail.dat``, as ordinary mail."""

from email.message import EmailMessage
from email.utils import format_datetime

from hexreplay.ingest.file_types import TNEF_MARK
from hexreplay.text import decode
from hexreplay_engine.problems import UnreadableError

_ID_PROPERTIES = {"Message-ID": 0x1035, "References": 0x1039, "In-Reply-To": 0x1042}


def as_mime(data: bytes) -> bytes:
    """Return the message that a ``.msg`` or a ``winmail.dat`` holds."""
    try:
        return _from_tnef(data) if data.startswith(TNEF_MARK) else _from_msg(data)
    except Exception as error:  # Both libraries let every kind of error out of a damaged file.
        raise UnreadableError(
            "This Outlook message is damaged. Save it again, or as an .eml file."
        ) from error


def _from_tnef(data: bytes) -> bytes:
    from tnefparse import TNEF

    tnef = TNEF(data)
    body = tnef.body or tnef.htmlbody or ""
    text = decode(body)[0] if isinstance(body, bytes) else body
    files = [(each.long_filename(), each.data) for each in tnef.attachments]
    return _written({}, text, not tnef.body, files)


def _from_msg(data: bytes) -> bytes:
    import oxmsg

    message = oxmsg.Message.load(data)
    sent = {name.lower(): value for name, value in message.message_headers.items()}
    recipients = (f'"{each.name}" <{each.email_address}>' for each in message.recipients)
    stored = {
        "From": message.sender,
        "To": ", ".join(recipients),
        "Subject": message.subject,
        "Date": format_datetime(message.sent_date) if message.sent_date else "",
        **{name: message.properties.str_prop_value(at) for name, at in _ID_PROPERTIES.items()},
    }
    headers = {name: sent.get(name.lower()) or value or "" for name, value in stored.items()}
    files = [(each.file_name or "", each.file_bytes or b"") for each in message.attachments]
    return _written(headers, message.body or message.html_body or "", not message.body, files)


def _written(
    headers: dict[str, str], text: str, is_html: bool, files: list[tuple[str, bytes]]
) -> bytes:
    mime = EmailMessage()
    mime.set_content(text, subtype="html" if is_html else "plain")
    for name, data in files:
        mime.add_attachment(data, "application", "octet-stream", filename=name or "attachment")
    lines = (f"{name}: {' '.join(value.split())}\n" for name, value in headers.items() if value)
    return "".join(lines).encode(errors="replace") + mime.as_bytes()
