"""Dates as git, Perforce, mail programs and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from dateutil import parser

from ....graph.errors import CommitkgError

__all__ = ["read_dates"]

EPOCH = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?|(\d{1,11}) [+-]\d{4}")
MAIL = re.compile(r"[A-Z][a-z]{2},? .{0,12} \d\d:\d\d:\d\d (?:\d{4} )?[+-]\d{4}")
DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2\d{2,4}\b")
YEAR = re.compile(r"(?<![\d:.+])\d{4}\b")
# dateutil would give a named zone the machine's offset, and reads GMT+2 as two hours west.
ZONE_NAME = re.compile(r"(?:GMT|UTC)(?=[+-])|\([^()]*\)|\b(?!UTC|GMT)[A-Z]{2,3}T$")


def read_dates(written: Iterable[str]) -> tuple[dict[str, int], list[str]]:
    """The seconds since the epoch of each date that can be placed, and notes on the rest."""
    distinct = list(dict.fromkeys(written))
    day_first = _day_first(distinct)
    seconds, zoneless, unplaced = {}, [], []
    for text in distinct:
        try:
            moment = _parse(text.strip(), day_first)
            if moment.tzinfo is None:
                zoneless.append(text)
            seconds[text] = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        except (ValueError, ArithmeticError):
            unplaced.append(text)
    notes = []
    if zoneless:
        notes.append(
            f"Dates such as {zoneless[0]!r} name no offset from UTC. They are read as UTC, "
            "and may be off by hours."
        )
    if unplaced:
        notes.append(
            f"Dates such as {unplaced[0][:40]!r} name no day of a known year, and are left out. "
            "Save them as ISO 8601 (`--date=iso`) to keep them."
        )
    return seconds, notes


def _parse(text: str, day_first: bool) -> datetime:
    if match := EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(match[1] or match[2]), UTC)
    if re.fullmatch(r"[2-5]\d{4}(?:\.\d+)?", text):  # a spreadsheet's count of days
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
    if MAIL.fullmatch(text):
        return parsedate_to_datetime(text.replace("-0000", "+0000"))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        numeric = DAY_AND_MONTH.match(text)
        if len(text) > 80 or not (numeric or YEAR.search(text)):
            raise
    text = ZONE_NAME.sub("", text)
    # dateutil fills in what is missing, so two different fillings must give one day.
    first, second = (
        parser.parse(
            text,
            default=datetime(2000 + n, n, n),
            dayfirst=bool(numeric) and day_first,
            tzinfos=lambda _, offset: offset,
        )
        for n in (1, 3)
    )
    if first != second:
        raise ValueError(text)
    return first


def _day_first(dates: list[str]) -> bool:
    """Whether 01/02/2024 is in February, as the text's other dates show."""
    found = [match for date in dates if (match := DAY_AND_MONTH.match(date.strip()))]
    days = any(int(match[1]) > 12 or match[2] == "." for match in found)
    months = any(int(match[3]) > 12 for match in found)
    doubtful = [match[0] for match in found if int(match[1]) != int(match[3])]
    if doubtful and days == months:
        raise CommitkgError(
            f"the date {doubtful[0]} may have its day or its month first. "
            "Save the dates as year-month-day."
        )
    return days
