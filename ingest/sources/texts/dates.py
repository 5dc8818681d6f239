"""Dates as git, Perforce, mail programs and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime

from dateutil import parser

from ....graph.errors import CommitkgError

__all__ = ["read_dates"]

EPOCH = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?|(\d{1,11}) [+-]\d{4}")
MAIL = re.compile(r"[A-Z][a-z]{2},? .{0,12} \d\d:\d\d:\d\d (?:\d{4} )?[+-]\d{4}")
NUMERIC = re.compile(r"(?:[A-Z][a-z]{2,8},? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b")
SHORT_YEAR = re.compile(r"\d\d?-[A-Z][a-z]{2}-\d\d\b")  # a spreadsheet's 13-Mar-24
EAST_ASIAN_DAY = re.compile(r"(\d{4}) ?[年년.] ?(\d\d?) ?[月월.] ?(\d\d?) ?[日일.](?!\d\d\d)")
EAST_ASIAN_TIME = re.compile(r"(\d\d?) ?[:時时시] ?(\d\d?)(?: ?[:分분] ?(\d\d?))?")
ORDERS = ("dmy", "mdy", "ymd")
YEAR = re.compile(r"(?<![\d:.+])\d{4}\b")
# dateutil would give a named zone the machine's offset, and reads GMT+2 as two hours west.
ZONE_NAME = re.compile(r"(?:GMT|UTC)(?=[+-])|\([^()]*\)|\b(?!UTC|GMT)[A-Z]{2,3}T$")


def read_dates(written: Iterable[str]) -> tuple[dict[str, int], list[str]]:
    """The seconds since the epoch of each date that can be placed, and notes on the rest."""
    distinct = list(dict.fromkeys(written))
    order = _order(distinct)
    seconds, zoneless, unplaced = {}, [], []
    for text in distinct:
        try:
            moment = _parse(text.strip(), order)
            if moment.tzinfo is None:
                zoneless.append(text)
            seconds[text] = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        except (ValueError, ArithmeticError):
            unplaced.append(text)
    unread = [text for text in unplaced if _names_a_day(text)]
    if 100 * len(unread) > len(distinct):  # fewer are the broken dates that old commits have
        raise CommitkgError(
            f"the date {unread[0][:60]!r} is in a language or a form that cannot be read. "
            "Save the dates as ISO 8601 (`--date=iso`)."
        )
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


def _names_a_day(text: str) -> bool:
    """Whether it says more than `3 weeks ago`, `Fri Mar 1 10:00` or `March 2024` do."""
    if len(text) > 80 or text.endswith(" ago"):
        return False
    numbers = re.findall(r"\d+", re.sub(r"\d\d?:\d\d(?::\d\d)?|(?<= )[+-]\d{4}", "", text))
    digits = sum(map(len, numbers))
    return len(numbers) > 2 or digits > 4


def _parse(text: str, order: str) -> datetime:
    if match := EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(match[1] or match[2]), UTC)
    if re.fullmatch(r"[2-5]\d{4}(?:\.\d+)?", text):  # a spreadsheet's count of days
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
    if MAIL.fullmatch(text):
        return parsedate_to_datetime(text.replace("-0000", "+0000"))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        if len(text) > 80:
            raise
        text = _year_first(text, order)
        if not (YEAR.search(text) or SHORT_YEAR.match(text)):
            raise
    text = ZONE_NAME.sub("", text)
    # dateutil fills in what is missing, so two different fillings must give one day.
    first, second = (
        parser.parse(
            text,
            default=datetime(2000 + n, n, n),
            dayfirst=bool(SHORT_YEAR.match(text)),
            tzinfos=lambda _, offset: offset,
        )
        for n in (1, 3)
    )
    if first != second:
        raise ValueError(text)
    return first


def _year_first(text: str, order: str) -> str:
    """The text with its day as year-month-day, if that is in numbers alone or East Asian."""
    if numeric := NUMERIC.match(text):
        return f"{_day(numeric, order)}{text[numeric.end() :]}"
    day = EAST_ASIAN_DAY.match(text)
    if not day:
        return text
    rest = text[day.end() :]
    time, offset = EAST_ASIAN_TIME.search(rest), re.search(r"[+-]\d\d:?\d\d|UTC|GMT", rest)
    hour, minute, second = (int(part or 0) for part in time.groups()) if time else (0, 0, 0)
    if half := re.search("(午前|上午|오전|AM)|午後|下午|오후|PM", rest):
        hour = hour % 12 + (0 if half[1] else 12)
    moment = datetime(int(day[1]), int(day[2]), int(day[3]), hour, minute, second)
    return f"{moment} {offset[0] if offset else ''}".strip()


def _day(numeric: re.Match[str], order: str) -> date | None:
    """The day that three numbers name in an order such as `dmy`, if they can name one."""
    parts = dict(zip(order, (numeric[1], numeric[3], numeric[4]), strict=True))
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 1900 if year >= 70 else 2000
    # Nobody writes the month first with dots, and no commit is from a year to come.
    unlikely = (order == "mdy" and numeric[2] == ".") or (
        order == "ymd" and year > date.today().year
    )
    try:
        return None if unlikely or year < 10 else date(year, int(parts["m"]), int(parts["d"]))
    except ValueError:
        return None


def _order(dates: list[str]) -> str:
    """Whether 01/02/24 starts with its day, month or year, as the text's other dates show."""
    found = [match for text in dates if (match := NUMERIC.match(text.strip()))]
    found = [match for match in found if any(_day(match, order) for order in ORDERS)]
    fitting = [order for order in ORDERS if all(_day(match, order) for match in found)]
    for match in found:
        days = {_day(match, order) for order in fitting or ORDERS} - {None}
        if len(days) > 1 or not fitting:
            first = "day or its month" if len(match[4]) == 4 else "day, its month or its year"
            raise CommitkgError(
                f"the date {match[0]} may have its {first} first. "
                "Save the dates as year-month-day, with four digits for the year."
            )
    return fitting[0]
