"""`git format-patch` files, and mailboxes that hold patches."""

import re
from email import message_from_string
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message

from ..record import Log, Record, counted, person, sections
from .files import DIFF, read_files

__all__ = ["SIGN", "read"]

SIGN = re.compile(
    r"^From (\S+) .{0,40}\d\d:\d\d.{0,40}\n(?=[\w-]+:)"
    r"|\A(?=[\w-]+: )(?=(?:.+\n)*?Subject: .*PATCH)",
    re.M,
)
SIGNATURE = re.compile(r"\n(?:-- *\n(?:[^-+ @\n].*+\n?){1,6}|-{14}\w.*--)\s*\Z")
PREFIX = re.compile(r"^(?:\[[^][]*\] ?){0,2}?\[[^][]{0,80}(?:PATCH|RFC)[^][]{0,80}\] ?", re.I)
NO_PATCH = re.compile(r"re:|\[[^][]*\b0+/\d+\]", re.I)
# An empty line is in no hunk, so this cannot be part of a diff.
STAT_END = re.compile(r"^ \d+ files? changed.*\n(?: .*\n)*+\n++(?=diff --git )", re.M)
RULE = re.compile(r"\n--- *(?=\n)")
OWN_HEADERS = re.compile(r"\s*((?:(?:From|Date|Subject): .*\n)+)\n")


def read(text: str) -> Log:
    """Replies and cover letters are no commits."""
    mails = _mails(text)
    records = [record for sender, mail in mails if (record := _record(sender, mail))]
    log = Log("patches", records, newest_first=False)
    if skipped := len(mails) - len(records):
        log.notes.append(f"Left out {counted(skipped, 'mail')} with no patch.")
    return log


def _mails(text: str) -> list[tuple[str, str]]:
    """Git does not escape a quoted `From` line, but a mail that it signs ends with that."""
    pieces = [
        (line, rest, bool(SIGNATURE.search(rest[-500:]))) for line, rest in sections(SIGN, text)
    ]
    signs = pieces[-1][2] and 2 * sum(signed for *_, signed in pieces) >= len(pieces)
    mails: list[tuple[str, list[str]]] = []
    unfinished = False
    for line, rest, signed in pieces:
        if unfinished:
            mails[-1][1].append(line[0] + rest)
        else:
            mails.append((line[1] or "", [rest]))
        unfinished = signs and not signed and _is_sha(mails[-1][0]) and not STAT_END.search(rest)
    return [(sender, "".join(parts)) for sender, parts in mails]


def _is_sha(sender: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", sender))


def _record(sender: str, text: str) -> Record | None:
    mail = message_from_string(text)
    headers = {name: _header(mail.get(name, "")) for name in ("From", "Date", "Subject")}
    body, by_git = _body(mail), _is_sha(sender)
    if not by_git:
        body = re.sub(r"(?m)^>(>*From )", r"\1", body)
    prefix = PREFIX.match(headers["Subject"])
    if NO_PATCH.match(prefix[0] if prefix else headers["Subject"]):
        return None
    if not by_git and not DIFF.search(body):
        return None
    # Whoever sends another's patch names its author in the first lines.
    if (own := OWN_HEADERS.match(body)) and re.search("^From: .*@", own[1], re.M):
        headers |= dict(line.split(": ", 1) for line in own[1][:-1].split("\n"))
        body = body[own.end() :]
    if signature := SIGNATURE.search(body, max(0, len(body) - 500)):
        body = body[: signature.start() + 1]
    message, tail = _split(
        re.sub(r"\n\nbase-commit: .*(?:\nprerequisite.*)*\s*\Z", "\n", body), by_git
    )
    name, address = person(headers["From"])
    if name and re.fullmatch('".*"', name):
        name = re.sub(r"\\(.)", r"\1", name[1:-1])
    record = Record(
        PREFIX.sub("", headers["Subject"]) + "\n\n" + message.lstrip("\n"),
        sha=sender if by_git and sender.strip("0") else None,
        author=(name, address),
        authored=headers["Date"],
    )
    read_files(record, tail)
    return record


def _split(body: str, by_git: bool) -> tuple[str, str]:
    """The message, which may quote a diff, and the files. People write asides below a `---`."""
    body = "\n" + body
    stats = list(STAT_END.finditer(body))
    diff = DIFF.search(body)
    start = stats[-1].end() if stats else diff.start() if diff else len(body)
    rules = [match.start() for match in RULE.finditer(body, 0, start)]
    if by_git and not stats:  # then only a rule right above a list of files ends the message
        rules = [at for at in rules if re.match(r"\n--- *\n\n?(?: \S|Notes)", body[at : at + 20])]
    rule = rules[-1 if by_git else 0] if rules else start
    return body[:rule], body[start if diff else rule :]


def _header(value: str) -> str:
    value = re.sub(r"\n[ \t]+", " ", value)
    try:
        return str(make_header(decode_header(value)))
    except (ValueError, LookupError, MessageError):
        return value


def _body(mail: Message) -> str:
    texts = []
    for part in mail.walk():
        kind, payload = part.get_content_type(), part.get_payload()
        if not isinstance(payload, str) or not re.search("text/(?!html)|patch|diff", kind):
            continue
        if part.get("Content-Transfer-Encoding", "").lower() in ("base64", "quoted-printable"):
            data = part.get_payload(decode=True)
            assert isinstance(data, bytes)
            try:
                payload = data.decode(part.get_content_charset("utf-8"), "replace")
            except (LookupError, ValueError):
                payload = data.decode(errors="replace")
        texts.append(payload.replace("\r\n", "\n"))
    return "\n".join(texts)
