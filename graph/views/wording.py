"""Turning ids, counts and dates into what a report shows."""

from collections.abc import Sequence

import polars as pl

from ..report import Fact, Section
from ..schema import Absent, Commits, Nodes
from ..snapshot import Snapshot, per_snapshot
from ..table import among

__all__ = [
    "count", "dated", "facts", "filled", "first_few", "label", "named", "period", "pointer",
    "tally",
]  # fmt: skip


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], most: int, rest: str = "more") -> str:
    """Such as `a, b and 3 more`."""
    text = ", ".join(names[:most])
    return f"{text} and {len(names) - most:,} {rest}" if len(names) > most else text


def named(snapshot: Snapshot, frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Put labels in these columns of ids. Each id moves to `<column>_id`, as a Section wants."""
    ids = [frame[name].cast(pl.String).alias(f"{name}_id") for name in columns]
    known = _labels(snapshot).filter(among("id", pl.concat(ids)))
    for name, own in zip(columns, ids, strict=True):
        found = own.to_frame("id").join(known, on="id", how="left", maintain_order="left")
        labels = found["label"].fill_null(own).alias(name)
        frame = frame.with_columns(labels).insert_column(frame.columns.index(name) + 1, own)
    return frame


def label(snapshot: Snapshot, id: str) -> str:
    """What a node is called. An id that has no label stands for itself."""
    found = _labels(snapshot).filter(id=id)["label"]
    return found[0] if len(found) else id


@per_snapshot
def _labels(snapshot: Snapshot) -> pl.DataFrame:
    return pl.concat(snapshot.table(table).select("id", "label") for table in (Nodes, Absent))


def filled(*sections: Section) -> list[Section]:
    """The sections that have rows."""
    return [section for section in sections if section.rows.height]


def facts(lines: dict[str, object]) -> list[Fact]:
    """The lines that have something to say. A tuple is a text, its node's id and perhaps a URL."""
    return [
        Fact(name, *value) if isinstance(value, tuple) else Fact(name, str(value))
        for name, value in lines.items()
        if value
    ]


def pointer(snapshot: Snapshot, id: str | None, then: str = "") -> tuple[str, str] | None:
    """A line for `facts`: a node's label, and `then` some more text."""
    return (label(snapshot, id) + then, id) if id else None


def dated(snapshot: Snapshot, commit: str) -> str:
    """A commit's label and its day."""
    day = snapshot.table(Commits).filter(id=commit).item(0, "committed")
    return label(snapshot, commit) + (f" ({day:%Y-%m-%d})" if day else "")


def period(commits: pl.DataFrame) -> str:
    """The days of the first and the last of these commits."""
    days = commits["committed"].drop_nulls().sort()
    return " to ".join(dict.fromkeys(f"{days[at]:%Y-%m-%d}" for at in (0, -1) if len(days)))


def tally(values: pl.Series, *, most: int = 5) -> str:
    """The commonest values, each with its count."""
    counts = values.drop_nulls().rename("value").value_counts()
    counts = counts.sort("count", "value", descending=[True, False])
    return first_few([f"{value} ({number:,})" for value, number in counts.rows()], most)
