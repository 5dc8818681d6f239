"""`git format-patch` files, and mailboxes that hold patches."""

import re
from email import message_from_string
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message

from ..record import Log, Record, counted, sections
from .files import DIFF, read_files
from .senders import sender

__all__ = ["SIGN", "read"]

SIGN = re.compile(
    r"^From (\S+) .{0,80}\d\d:\d\d.{0,40}\n(?=[\w-]+:)"
    r"|\A(?=[\w-]+: )(?=(?:.+\n)*?"
    r"(?:(?i:message-id): |Subject: .*(?:PATCH|\[[^][\n]{0,80}(?:\d/|\bv)\d)))",
    re.M,
)
SIGNATURE = re.compile(r"\n(?:-- *\n(?:[^-+ @\n].*+\n?){1,6}|-{14}\w.*--)\s*\Z")
BRACKETS = re.compile(r"(?>(?:\[(?![A-Z]{2,}-\d+\])[^][]*\][ :]*)*)")
PREFIX = re.compile(
    r"(?:\[[^][]*\] ?){0,2}?\[[^][]{0,80}(?:PATCH|RFC|\b\d+/\d+(?=\]))[^][]{0,80}\] ?", re.I
)
REPLY = re.compile(r"(?:\[[^][]*\] *){0,3}(?:re|aw|sv):", re.I)
COVER = re.compile(r"\b0+/\d+\]")
FOOTER = re.compile(r"\n(?:_{40,}\n.* mailing list|-{14} next part -{14}\n(?=An? .* scrubbed))")
# An empty line is in no hunk, so this cannot be part of a diff.
STAT_END = re.compile(r"^ \d+ files? changed.*\n(?>(?: .*\n)*)\n++(?=diff --git )", re.M)
RULE = re.compile(r"\n--- *(?=\n)")
OWN_HEADERS = re.compile(
    r"\s*(?:>?From [0-9a-f]{40} .*\n)?((?>(?:(?:From|Date|Subject): .*\n(?>(?:[ \t]+\S.*\n)*))+))"
)
PATCH_BREAK = re.compile(r"^(?:---\s*$|--- \S|diff -|Index: )", re.M)
CUTTING_LINE = re.compile(r"^(?=.{0,200}$).*(?:>8|8<|>%|%<).*\n", re.M)
PERFORATION = re.compile(r"(?:-|>8|8<|>%|%<)(?:-|>8|8<|>%|%<|\s)*")
# Where lists keep the sender whom they replace.
FORMER_SENDERS = ("X-Original-From", "X-Original-Sender", "Reply-To")


def read(text: str) -> Log:
    """Replies and cover letters are no commits."""
    mails = _mails(text)
    records = [record for envelope, mail in mails if (record := _record(envelope, mail))]
    log = Log("patches", records, newest_first=False)
    if skipped := len(mails) - len(records):
        log.notes.append(f"Left out {counted(skipped, 'mail')} with no patch.")
    return log


def _mails(text: str) -> list[tuple[str, str]]:
    """Split at `From` lines. One before git's signature is only quoted in a message."""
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
    return [(envelope, "".join(parts)) for envelope, parts in mails]


def _is_sha(envelope: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", envelope))


def _record(envelope: str, text: str) -> Record | None:
    """A mail that git wrote holds a commit's own message, which may look like anything."""
    mail = message_from_string(text)
    headers = {name: _header(mail.get(name, "")) for name in ("From", "Date", "Subject")}
    body, by_git = _body(mail), _is_sha(envelope)
    if not by_git:
        body = FOOTER.split(re.sub(r"(?m)^>(>*From )", r"\1", body))[0]
    below = _below_scissors(body)
    is_cut = below is not None and (not by_git or bool(OWN_HEADERS.match(below)))
    if is_cut:
        body = below or ""
    # Whoever sends another's patch names its author in the first lines.
    body = re.sub(r"\A\s*(?=\[PATCH\] )", "Subject: ", body)
    own = OWN_HEADERS.match(body)
    if own and (is_cut or _are_headers(own[1], by_git)):
        headers |= {name: _header(value) for name, value in message_from_string(own[1]).items()}
        body = body[own.end() :]
    prefix = (PREFIX if by_git else BRACKETS).match(headers["Subject"])
    subject = headers["Subject"][prefix.end() if prefix else 0 :]
    if (prefix and COVER.search(prefix[0])) or not (by_git or DIFF.search(body)):
        return None
    if REPLY.match(headers["Subject"]) and not by_git:
        if not is_cut:
            return None
        subject = re.sub(rf"\A(?:(?i:re|aw|sv): *{BRACKETS.pattern})+", "", subject)
    if signature := SIGNATURE.search(body, max(0, len(body) - 500)):
        body = body[: signature.start() + 1]
    message, tail = _split(
        re.sub(r"\n\nbase-commit: .*(?:\nprerequisite.*)*\s*\Z", "\n", body), by_git
    )
    former = [_header(mail.get(name, "")) for name in FORMER_SENDERS]
    record = Record(
        subject + "\n\n" + message.lstrip("\n"),
        sha=envelope if by_git and envelope.strip("0") else None,
        author=sender(headers["From"], former, _header(mail.get("Cc", "")), message),
        authored=headers["Date"],
    )
    read_files(record, tail)
    return record


def _are_headers(lines: str, by_git: bool) -> bool:
    """Whether a body's first lines are headers, and not a sentence such as "From: the start"."""
    if re.search(r"(?m)^From: (?:.|\n[ \t])*(?:@| at \S+\.\w)", lines):
        return True
    is_patch = lines.startswith("Subject: [PATCH] ")
    return (is_patch or not by_git) and not re.search(r"(?m)^(?:From: |Date: (?!.*\d{4}))", lines)


def _below_scissors(body: str) -> str | None:
    """What follows the last line like `-- >8 --` above the patch, by git's own test for one."""
    patch, below = PATCH_BREAK.search(body), None
    for line in CUTTING_LINE.finditer(body):
        # A line such as `--- >8 ---` is no patch, though it begins like one.
        if patch and patch.start() == line.start():
            patch = PATCH_BREAK.search(body, line.end())
        if patch and patch.start() < line.start():
            break
        visible = line[0].strip()
        perforation = "".join(PERFORATION.findall(visible))
        gaps = sum(map(str.isspace, perforation))
        if 8 <= len(visible) < 3 * len(perforation) and 2 * gaps < len(perforation):
            below = line.end()
    return None if below is None else body[below:]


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
