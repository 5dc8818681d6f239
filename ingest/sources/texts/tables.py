"""A text's records as tables of facts."""

import hashlib
from collections import Counter
from itertools import pairwise

import polars as pl

from ....graph.model import Status
from ....graph.table import Columns, conform
from ....graph.unicode import valid_unicode
from ...schema import Edits, ListedPeople, Records
from ..git.patches import SEPARATOR, count_lines, split_patches
from ..record import Log, Record, Text, counted
from .dates import read_dates
from .unified import as_git_diff

__all__ = ["to_tables"]

FILES: Columns = dict.fromkeys(("key", "status", "path", "old_path", "patch"), pl.String)
FILES |= {"added": pl.Int32, "deleted": pl.Int32}


def to_tables(log: Log) -> Text:
    """A record's key is a digest of its fields, so it is the same in any text."""
    records = _distinct(log.records)
    dates = (date for record in records for date in (record.authored, record.committed) if date)
    seconds, date_notes = read_dates(dates)
    if _newest_first(records, seconds, log.newest_first):
        records.reverse()

    commits, changes, seen = [], {}, Counter()
    for record in records:
        message = _clean(record.message) or ""
        message = "\n".join(map(str.rstrip, message.split("\n"))).strip("\n")
        subject = message.partition("\n\n")[0].replace("\n", " ").strip()
        row = (
            record.sha, record.parents,
            *map(_clean, record.author), seconds.get(record.authored or ""),
            *map(_clean, record.committer), seconds.get(record.committed or ""),
            subject if record.has_subject and subject else None, message, record.changelist,
        )  # fmt: skip
        digest = hashlib.blake2b(repr(row).encode(), digest_size=10).hexdigest()
        seen[digest] += 1
        key = digest if seen[digest] == 1 else f"{digest}-{seen[digest]}"
        commits.append((key, *row))
        if len(record.parents or ()) < 2:
            changes[key] = record

    notes = log.notes
    if stray := log.stray:
        notes.append(f"Left out {counted(len(stray), 'line')} of no commit: {stray[0][:60]!r}.")
    table, files = _frame(commits, Records.COLUMNS), _files(changes)
    return Text(
        log.format,
        table,
        Edits.of(files),
        files.filter(pl.col("patch") != "").select("key", "path", "patch"),
        _frame(list(dict.fromkeys(log.contributors)), ListedPeople.COLUMNS),
        log.repository,
        [*notes, *_not_held(table, files.height > 0), *date_notes],
        log.title,
    )


def _files(records: dict[str, Record]) -> pl.DataFrame:
    """The files that the records list, and those of their diffs."""
    listed, diffs = [], []
    for key, record in records.items():
        for edit in record.edits:
            texts = map(_clean, (edit.status, edit.path, edit.old_path, edit.patch))
            listed.append((key, *texts, edit.added, edit.deleted))
        if record.diff:
            diffs += [f"{SEPARATOR}{key} {key}\n", as_git_diff(record.diff)]
    # One call splits all the diffs: each follows an empty file named after its record.
    opens = pl.col("path").is_in(list(records))
    split = split_patches("".join(diffs)).with_columns(key=pl.when(opens).then("path"))
    frames = [
        split.with_columns(pl.col("key").forward_fill()).remove(opens),
        _frame(listed, FILES),
    ]
    files = pl.concat(conform(frame, FILES) for frame in frames)
    counts = count_lines(files).select(
        pl.when(pl.col("patch") != "").then(pl.col("added", "deleted"))
    )
    files = files.update(counts).filter(pl.col("path") != "")
    # A file that becomes a link is shown twice, as deleted and as added.
    retyped = pl.col("status").n_unique().over("key", "path") > 1
    files = files.with_columns(
        status=pl.when(retyped).then(pl.lit(Status.MODIFIED)).otherwise("status")
    )
    return files.unique(["key", "path"], keep="last", maintain_order=True)


def _frame(rows: list, columns: Columns) -> pl.DataFrame:
    return pl.DataFrame(rows, schema=columns, orient="row")


def _clean(text: str | None) -> str | None:
    """JSON and some charsets can spell half of a surrogate pair, which no table can hold."""
    return text and valid_unicode(text)


def _distinct(records: list[Record]) -> list[Record]:
    """One record for each sha: logs overlap, and some exports have a row for each file."""
    first: dict[object, Record] = {}
    for number, record in enumerate(records):
        dated = record.authored and (record.authored, record.author, record.message)
        known = first.setdefault(record.sha or record.changelist or dated or number, record)
        if known is not record:
            known.edits += record.edits
            known.diff = known.diff or record.diff
    return list(first.values())


def _newest_first(records: list[Record], seconds: dict[str, int], usual: bool) -> bool:
    """What parents say, or else what dates clearly say, or else what is usual for the form."""
    for upper, lower in pairwise(records):
        if lower.sha in (upper.parents or ()) or upper.sha in (lower.parents or ()):
            return lower.sha in (upper.parents or ())
    # Review reorders neighbours' author dates, so each is compared with one half the text away.
    dates = [seconds[date] for r in records if (date := r.committed or r.authored) in seconds]
    pairs = list(zip(dates, dates[len(dates) // 2 :], strict=False))
    falling, rising = sum(a > b for a, b in pairs), sum(a < b for a, b in pairs)
    return rising <= 3 * falling if usual else falling > 3 * rising


def _not_held(commits: pl.DataFrame, has_files: bool) -> list[str]:
    known = commits.select(
        shas=pl.col("sha").count(),
        subjects=pl.col("subject").count(),
        authors=pl.coalesce("author_name", "author_email").count(),
        dates=pl.coalesce("authored", "committed").count(),
        files=pl.lit(has_files),
    ).row(0, named=True)
    missing = [what for what, count in known.items() if not count]
    return [f"It holds no {', no '.join(missing)}."] if missing else []
