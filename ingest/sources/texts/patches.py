"""A patch that someone saved or pasted, with what it says of its commits."""

import re
from dataclasses import dataclass

from ....graph.errors import CommitkgError
from ..record import Record
from . import git_log, hg_export, hg_log, mail
from .terminal import as_printed
from .unified import as_git_diff, is_git_diff

__all__ = ["Patch", "read_patch"]

_INSIDE_A_DIFF = r"(?:@@ -\d|\+\+\+ |index \w+\.\.|rename from )"
_MARGIN = re.compile(rf"^([ \t>]*+){_INSIDE_A_DIFF}", re.M)


@dataclass(frozen=True)
class Patch:
    """`diff` is as git prints one. The rest is known for the output of `git show` and the like."""

    diff: str
    from_root: bool  # its paths surely start at the repository's root
    commits: tuple[str, ...] = ()
    author: str | None = None
    message: str | None = None


def read_patch(text: str) -> Patch:
    """Read a unified diff, bare or under the headers of commits, however it was pasted."""
    text = _without_margin(as_printed(text.replace("\r\n", "\n")))
    records = [record for record in _records(text) if record.diff]
    if not records:
        return Patch(_restored(text), is_git_diff(text))
    name, address = records[-1].author
    return Patch(
        "\n".join(_restored(record.diff) for record in records),
        is_git_diff(text),
        tuple(record.sha for record in reversed(records) if record.sha),
        f"{name} <{address}>" if name and address else name or address,
        "\n\n".join(record.message.strip() for record in records).strip() or None,
    )


def _restored(diff: str) -> str:
    """As git prints it, with the space that editors take from an empty line of context."""
    return re.sub(
        r"(?<=\n)(?<!\n\n)\n++(?=[-+ ])", lambda empty: " \n" * len(empty[0]), as_git_diff(diff)
    )


def _without_margin(text: str) -> str:
    """Remove what indents or quotes the diff in a mail, a ticket or Markdown."""
    margin = min(_MARGIN.findall(text), key=len, default="")
    if not margin:
        return text
    lines = text.split("\n")
    return "\n".join("" if line == margin.rstrip() else line.removeprefix(margin) for line in lines)


def _records(text: str) -> list[Record]:
    """The commits that the text is a log of, oldest first."""
    signs = [(form.SIGN.search(text), form) for form in (git_log, mail, hg_log, hg_export)]
    found = [(sign.start(), form) for sign, form in signs if sign]
    if not found:
        return []
    try:
        log = min(found, key=lambda pair: pair[0])[1].read(text)
    except CommitkgError:  # its diff can be read even so
        return []
    return log.records[::-1] if log.newest_first else log.records
