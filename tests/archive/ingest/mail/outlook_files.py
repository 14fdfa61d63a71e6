"""Writes small files in Outlook's two formats, after [MS-OXTNEF], [MS-CFB] and [MS-OXMSG]."""

import struct

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def winmail(name, content):
    def attribute(level, kind, data):
        checksum = struct.pack("<H", sum(data) % 65536)
        return struct.pack("<BII", level, kind, len(data)) + data + checksum

    return (
        struct.pack("<IH", 0x223E9F78, 1)
        + attribute(1, 0x00089006, struct.pack("<I", 0x10000))
        + attribute(2, 0x00069002, bytes(14))
        + attribute(2, 0x00018010, name.encode() + b"\0")
        + attribute(2, 0x0006800F, content)
    )


def _properties(header, values):
    """A storage's streams, for properties that are text, bytes or a number."""
    streams, table = {}, header
    for number, value in values.items():
        kind = {str: 0x1F, bytes: 0x102, int: 3}[type(value)]
        if kind != 3:
            data = value.encode("utf-16-le") if kind == 0x1F else value
            streams[f"__substg1.0_{number:04X}{kind:04X}"], value = data, len(data)
        table += struct.pack("<HHIQ", kind, number, 6, value)
    return streams | {"__properties_version1.0": table}


def msg_file(body, attachment=None, *, address="ann@example.org", kind="text/plain", enclosed=None):
    """A body of bytes is compressed rich text. ``enclosed`` is the text of an attached message."""
    values = {0x37: "Farm game", 0xC1A: "Ann Ash", 0xC1F: address}
    values[0x1009 if isinstance(body, bytes) else 0x1000] = body
    root = _properties(struct.pack("<8x4I8x", 0, 1, 0, bool(attachment or enclosed)), values)
    if attachment:
        values = {0x3705: 1, 0x3707: attachment[0], 0x3701: attachment[1], 0x370E: kind}
        root["__attach_version1.0_#00000000"] = _properties(bytes(8), values)
    if enclosed:
        inner = {"__substg1.0_3701000D": _properties(bytes(24), {0x37: "Farm", 0x1000: enclosed})}
        root["__attach_version1.0_#00000000"] = _properties(bytes(8), {0x3705: 5}) | inner
    return _compound_file(root)


def _chain(first, count):
    return [*range(first + 1, first + count), END]


def _padded(data, size, filler=b"\0"):
    return bytes(data) + filler * (-len(data) % size)


def _compound_file(root):
    """Every stream must be under 4,096 bytes, since all go in the mini stream."""
    entries, mini, mini_fat = [], bytearray(), []

    def add(name, content):
        entries.append(entry := {"name": name, "next": FREE, "child": FREE, "at": 0, "size": 0})
        number, entry["kind"] = len(entries) - 1, 1 if isinstance(content, dict) else 2
        if isinstance(content, dict):
            for child in content.items():
                added = add(*child)
                entries[added]["next"], entry["child"] = entry["child"], added
        else:
            entry["at"], entry["size"] = len(mini_fat), len(content)
            mini_fat.extend(_chain(len(mini_fat), -(-len(content) // 64)))
            mini.extend(_padded(content, 64))
        return number

    add("Root Entry", root)
    entries[0] |= {"kind": 5, "at": 2, "size": len(mini)}
    stream = _padded(mini, 512)
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1),
            *(FREE, e["next"], e["child"], e["at"], e["size"]),
        )
        for e in entries
    )
    directory, first = _padded(directory, 512), 2 + len(stream) // 512
    fat = [0xFFFFFFFD, END, *_chain(2, len(stream) // 512), *_chain(first, len(directory) // 512)]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, first, 0, 4096, 1, 1, END, 0, 0
    )
    tables = (header, *(struct.pack(f"<{len(each)}I", *each) for each in (fat, mini_fat)))
    return b"".join(_padded(each, 512, b"\xff") for each in tables) + stream + directory
