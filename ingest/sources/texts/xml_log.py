"""`svn log --xml`, and `hg log -T xml`, which follows it."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from ....graph.errors import CommitkgError
from ....graph.model import Status
from ..imported import MERCURIAL, SUBVERSION
from ..record import Edit, Log, Record, capped
from .hg_log import link_parents, with_moves
from .svn_paths import ChangedPath, Revision, log_of

__all__ = ["SIGN", "read"]

SIGN = re.compile(r"\A\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!DOCTYPE log\b|<log>|<logentry\s)")
DECLARATION = re.compile(r"<\?xml[^>]*+>")
IS_FOLDER = {"dir": True, "file": False}
HG_STATUS = {"A": Status.ADDED, "R": Status.DELETED}


def read(text: str) -> Log:
    """Several logs may follow one another. One that declares entities is refused."""
    if re.search(r"<!(?:DOCTYPE|ENTITY)\b", text):
        raise CommitkgError("its XML has a DOCTYPE, which no log has. Save the log again.")
    try:
        root = fromstring(f"<logs>{DECLARATION.sub('', text)}</logs>", forbid_dtd=True)
    except (ParseError, DefusedXmlException) as error:
        raise CommitkgError(f"its XML is not valid ({error}). Save the log again.") from None
    entries = list(capped(root.iter("logentry")))
    if not all(re.fullmatch(r"[0-9]{1,9}", entry.get("revision", "")) for entry in entries):
        raise CommitkgError("a logentry has no revision number. Save the log again.")
    if entries and entries[0].get("node"):
        records = {int(entry.attrib["revision"]): _changeset(entry) for entry in entries}
        link_parents(records)
        return Log("hg log -T xml", list(records.values()))
    return log_of("svn log --xml", map(_revision, entries))


def _revision(entry: Element) -> Revision:
    record = Record(
        entry.findtext("msg", ""),
        author=SUBVERSION.user(entry.findtext("author", "")),
        authored=entry.findtext("date"),
        changelist=entry.get("revision"),
    )
    paths = [
        ChangedPath(
            row.get("action", "M"),
            (row.text or "").lstrip("/"),
            row.get("copyfrom-path", "").lstrip("/") or None,
            IS_FOLDER.get(row.get("kind", "")),
        )
        for row in entry.iterfind("paths/path")
    ]
    return Revision(record, paths)


def _changeset(entry: Element) -> Record:
    author = entry.find("author")
    name, address = ("", "") if author is None else (author.text or "", author.get("email", ""))
    edits = [
        Edit(row.text or "", HG_STATUS.get(row.get("action", ""), Status.MODIFIED))
        for row in entry.iterfind("paths/path")
    ]
    copies = {copy.text or "": copy.get("source", "") for copy in entry.iterfind("copies/copy")}
    return Record(
        entry.findtext("msg", ""),
        sha=entry.get("node"),
        parents=[parent.get("node", "") for parent in entry.iterfind("parent")] or None,
        author=(name, address) if "@" in address else MERCURIAL.user(name),
        authored=entry.findtext("date"),
        edits=with_moves(edits, copies),
    )
