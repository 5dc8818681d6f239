"""Storing texts as sources. The text itself is kept too, since it may exist nowhere else."""

from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePath

import polars as pl

from ...graph.errors import CommitkgError
from ...graph.table import TableSet
from ...graph.version import code_stamp
from ..schema import Records
from ..sources.git.repository import is_repository
from ..sources.source import Source, SourceError
from ..sources.texts.source import TextPlan, TextSource
from ..texts import Text, read_text
from .files import write_durably
from .records import add_records, tables_of
from .sources import free_name, start_state, state_folder
from .state import STATE_TABLES, read_table, write_state

__all__ = ["keep_texts", "read_again"]


def keep_texts(
    graph: Path, sources: list[Source], plans: list[TextPlan], *, folders_used: set[Path]
) -> tuple[list[Source], list[str]]:
    """The sources with these texts added, and notes on the files that were skipped.

    In a folder, a file with no commit is skipped, unless that leaves nothing of the folder.
    """
    sources, used = list(sources), set(folders_used)
    skipped: list[tuple[Path, CommitkgError]] = []
    for plan in plans:
        if all(source.fingerprint != plan.fingerprint for source in sources):
            try:
                text = read_text(plan.data, plan.name)
            except CommitkgError as error:
                if plan.folder is None:
                    raise SourceError(plan.location, error) from None
                skipped.append((plan.folder, error))
                continue
            source = _keep(graph, sources, plan, text)
            sources = [other for other in sources if other.name != source.name] + [source]
        used.add(plan.folder or Path())
    return sources, _notes_on_skipped(skipped, used)


def _notes_on_skipped(skipped: list[tuple[Path, CommitkgError]], used: set[Path]) -> list[str]:
    notes = []
    for folder, count in Counter(folder for folder, _ in skipped).items():
        first = next(error for place, error in skipped if place == folder)
        if folder not in used:
            for top in filter(is_repository, folder.parents):
                raise CommitkgError(
                    f"{folder} is only a part of a repository. Name its top folder, {top}."
                )
            raise CommitkgError(
                f"{folder} is not the top folder of a repository, "
                f"and none of its files can be read. {first}"
            )
        notes.append(f"{folder}: {count:,} skipped. {first}")
    return notes


def read_again(graph: Path, source: TextSource) -> TextSource:
    """A stored text as today's readers see it, or as it is if they find fewer records in it."""
    contents = _contents(graph, source)
    try:
        texts = [read_text(data, source.name) for data in contents]
    except CommitkgError:
        return source
    if not texts:
        return source
    tables = tables_of(texts[0])
    for text in texts[1:]:
        tables, _ = add_records(tables, tables_of(text))
    if tables[Records].height < source.commits:
        return source
    return _store(graph, replace(source), contents, texts[-1], tables)


def _keep(graph: Path, sources: list[Source], plan: TextPlan, text: Text) -> TextSource:
    """A file's new content adds to its old if they share a record. Otherwise it is another text."""
    name, contents, tables = free_name(plan.name, [s.name for s in sources]), [], tables_of(text)
    if old := _continued(graph, sources, plan, text):
        name = old.name
        stored = {table: read_table(graph, old, table) for table in STATE_TABLES[TextSource]}
        tables, old_counts = add_records(TableSet(stored), tables)
        if old_counts:
            contents = [data for data in _contents(graph, old) if data != plan.data]
    source = TextSource(
        name=name, format=text.format, location=plan.location, fingerprint=plan.fingerprint
    )
    return _store(graph, source, [*contents, plan.data], text, tables)


def _continued(graph: Path, sources: list[Source], plan: TextPlan, text: Text) -> TextSource | None:
    keys = text.commits["key"].implode()
    for source in sources:
        if isinstance(source, TextSource) and plan.location and source.location == plan.location:
            records = read_table(graph, source, Records)
            if records.filter(pl.col("key").is_in(keys)).height:
                return source
    return None


def _file_name(number: int) -> str:
    return f"text.{number}" if number else "text"


def _contents(graph: Path, source: TextSource) -> list[bytes]:
    """Each content of the file that still counts, oldest first."""
    contents: list[bytes] = []
    while (file := state_folder(graph, source) / _file_name(len(contents))).exists():
        contents.append(file.read_bytes())
    return contents


def _store(
    graph: Path, source: TextSource, contents: list[bytes], latest: Text, tables: TableSet
) -> TextSource:
    series = source.location and "patch" in latest.format and PurePath(source.location).parent.name
    source.project = (latest.repository or "").rpartition("/")[2] or series or None
    source.format, source.notes, source.title = latest.format, latest.notes, latest.title
    source.commits, source.read_by = tables[Records].height, code_stamp()
    folder = start_state(graph, source)
    for number, data in enumerate(contents):
        write_durably(folder / _file_name(number), data)
    write_state(graph, source, tables)
    return source
