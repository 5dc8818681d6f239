"""The places in a file that may define an option, and those that may read one."""

from typing import NamedTuple

from ...model import OptionForm

__all__ = ["Read", "Site"]


class Site(NamedTuple):
    """One row of `OptionSites`, less its key."""

    name: str
    form: OptionForm
    line: int
    spelling: str | None = None
    default: str | None = None
    field: str | None = None
    group: str | None = None


class Read(NamedTuple):
    """One row of `OptionReads`, less its key."""

    word: str
    receiver: str | None
    line: int
