"""Storing texts as sources. The text itself is kept too, since it may exist nowhere else."""

from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePath

import polars as pl

from ...graph.errors import CommitkgError
from ..code import scan_patches
from ..plan import TextPlan
from ..sources.git.patches import count_lines
from ..sources.git.repository import is_repository
from ..sources.source import Source
from ..sources.texts.source import TextSource
from ..texts import Text, read_text
from .sources import free_name, start_state, state_folder, write_durably
from .state import read_state, write_state

__all__ = ["keep_texts", "read_again"]


def keep_texts(
    graph: Path, sources: list[Source], plans: list[TextPlan], *, folders_used: set[Path]
) -> tuple[list[Source], list[str]]:
    """The sources with these texts added or updated, and notes on the files that were skipped.

    In a folder, a file with no commit is skipped, unless that leaves nothing of the folder.
    """
    sources, skipped, used = (
        list(sources),
        list[tuple[TextPlan, CommitkgError]](),
        set(folders_used),
    )
    for plan in plans:
        try:
            if all(source.fingerprint != plan.fingerprint for source in sources):
                source = _keep(graph, sources, plan, read_text(plan.data, plan.name))
                sources = [other for other in sources if other.name != source.name] + [source]
            used.add(plan.folder or Path())
        except CommitkgError as error:
            if plan.folder is None:
                raise
            skipped.append((plan, error))
    notes = []
    for folder, count in Counter(plan.folder for plan, _ in skipped).items():
        first = next(error for plan, error in skipped if plan.folder == folder)
        if folder not in used:
            for top in filter(is_repository, folder.parents if folder else ()):
                raise CommitkgError(
                    f"{folder} is only a part of a repository. Name its top folder, {top}."
                )
            raise CommitkgError(
                f"{folder} is not the top folder of a repository, "
                f"and none of its files can be read. {first}"
            )
        notes.append(f"{folder}: {count:,} skipped. {first}")
    return sources, notes


def read_again(graph: Path, source: TextSource) -> Source:
    """A stored text as today's readers see it, or as it is if they no longer can."""
    try:
        data = (state_folder(graph, source) / "text").read_bytes()
        return _store(graph, replace(source), data, read_text(data, source.name))
    except (FileNotFoundError, CommitkgError):
        return source


def _keep(graph: Path, sources: list[Source], plan: TextPlan, text: Text) -> Source:
    """A file's new content replaces its old only if they overlap: otherwise it is another text."""
    keys = text.commits["key"].implode()
    earlier = (
        s
        for s in sources
        if isinstance(s, TextSource) and plan.location and s.location == plan.location
    )
    old = next(
        (s for s in earlier if read_state(graph, [s], "commits")["key"].is_in(keys).any()), None
    )
    name = old.name if old else free_name(plan.name, [other.name for other in sources])
    return _store(
        graph,
        TextSource(
            name=name, format=text.format, location=plan.location, fingerprint=plan.fingerprint
        ),
        plan.data,
        text,
    )


def _store(graph: Path, source: TextSource, data: bytes, text: Text) -> Source:
    series = source.location and "patch" in text.format and PurePath(source.location).parent.name
    source.project = (text.repository or "").rpartition("/")[2] or series or None
    source.format, source.commits, source.notes = text.format, text.commits.height, text.notes
    write_durably(start_state(graph, source) / "text", data)
    counts = count_lines(text.patches).group_by("key", "path").agg(pl.col("added", "deleted").sum())
    counted = text.edits.join(counts, on=["key", "path"], how="left", maintain_order="left")
    edits = counted.with_columns(
        pl.coalesce(name, f"{name}_right") for name in ("added", "deleted")
    )
    tables = {"commits": text.commits, "edits": edits, "contributors": text.contributors}
    write_state(graph, source, tables | scan_patches(text.patches))
    return source
