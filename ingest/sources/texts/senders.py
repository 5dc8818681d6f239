"""Who sent a mail, before a mailing list or its archive rewrote the `From` header."""

import re
from collections.abc import Iterable

from ..record import Person, person

__all__ = ["sender"]

VIA = re.compile(r"(.{1,200}?) \(?via(?: \S.*)?")
ON_BEHALF = re.compile(r"(?i)(?:.{0,200}<)?([^\s<>]+@[^\s<>]+)>? on behalf of ([^<>]{1,200})")
# LISTSERV keeps the sender's name, and makes up an address.
MADE_UP = re.compile(r"(?i)[0-9a-f]+-dmarc-request@.+|dmarc-noreply@.+")
# Older programs and Mailman's archives write `address (Name)`, the latter with ` at ` for `@`.
COMMENTED = re.compile(r"([^\s<>@]+)(?:@| at )([^\s<>@]+\.\w+)(?: \((.*)\))?")
TRAILING = re.compile(r"([^<>]*?) ?<([^<>]+)> (\(.*\))")  # `Name <address> (Remark)`
# Some lists keep the address inside their own: `ada=example.org@lists.example`.
WRAPPED = re.compile(r"([^=@]+)=(?:40)?([\w-]+(?:\.[\w-]+)+)@.+")
SIGNED = re.compile(r"^Signed-off-by: (.+)", re.M)


def sender(header: str, originals: Iterable[str], copies: str, body: str) -> Person:
    """The author in a `From` header. A list may keep it in one of `originals`, or in `Cc`."""
    name, address = _mailbox(header)
    if behalf := ON_BEHALF.fullmatch(header.strip()):
        name, address = f"{behalf[2]} via", behalf[1]
    elif name and MADE_UP.fullmatch(address or ""):
        name = f"{name} via"
    if wrapped := WRAPPED.fullmatch(address or ""):
        address = f"{wrapped[1]}@{wrapped[2]}"
    via = VIA.fullmatch(name or "")
    if not via:
        return name, address
    name = via[1].strip("'\" ")
    if wrapped:
        return name, address
    # The list's own address would make one person of all who write to it.
    kept = [found for found in map(_mailbox, originals) if found[1] not in (None, address)]
    if len(kept) == 1 and kept[0][0] is None and not name.endswith("---"):
        return name, kept[0][1]
    kept += [
        found for found in map(_mailbox, re.split(r"(?<=>), *", copies)) if found[1] != address
    ]
    signers = map(_mailbox, SIGNED.findall(body))
    named = [found for found in (*kept, *signers) if found[0] == name]
    # For a sender with no name, Mailman writes `ada--- via List`.
    login = name.removesuffix("---")
    unnamed = [found for found in kept if str(found[1]).startswith(f"{login}@")]
    return next(iter(named + unnamed), (login, None))


def _mailbox(text: str) -> Person:
    if commented := COMMENTED.fullmatch(text.strip()):
        name, address = commented[3], f"{commented[1]}@{commented[2]}"
    elif trailing := TRAILING.fullmatch(text.strip()):
        name, address = f"{trailing[1]} {trailing[3]}".strip(), trailing[2]
    else:
        name, address = person(text)
    if name and re.fullmatch('".*"', name):
        name = re.sub(r"\\(.)", r"\1", name[1:-1])
    return name or None, address and address.replace(" at ", "@").removesuffix(".INVALID")
