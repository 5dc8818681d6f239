"""The story of a function or a class: the code at the tip, and the diffs that edited it."""

import polars as pl
from polars import col

from ...model import DeclarationKind
from ...report import Report, Section
from ...schema import Declarations, Files
from ...snapshot import Snapshot
from ...table import among
from ..names.declarations import declarations_called, edits_of, name_parts
from ..presence import outcomes
from ..scope import commit_table, commits_naming, main_or_all, row_of
from ..wording import dated, facts, filled, named, pointer
from .code import call_facts, call_sections
from .sections import commit_list, total

__all__ = ["declaration_story", "function_story"]


def declaration_story(snapshot: Snapshot, id: str, name: str) -> Report:
    """The story of one declaration, together with its overloads."""
    own = row_of(snapshot, Declarations, id)
    overloads = snapshot.table(Declarations).filter(file=own["file"], label=own["label"])
    edits = edits_of(snapshot, own["name"]).filter(file=own["file"])
    noun = "Class" if own["kind"] == DeclarationKind.CLASS else "Function"
    return _story(snapshot, f"{noun} {name}", overloads["id"].to_list(), edits, id)


def function_story(snapshot: Snapshot, name: str, id: str = "") -> Report | None:
    """The story of all the functions of a name, present or past. `id` is the name's node, if any.

    `name` may have its class or module in front.
    """
    *owners, bare = name_parts(name)
    found, edits = declarations_called(snapshot, name), edits_of(snapshot, bare)
    if owners and found.height:
        edits = edits.filter(among("file", found["file"]))
    elif owners:
        owner = rf"(?i)(^|/|::){pl.escape_regex(owners[-1])}"
        place = col("name") + "/" + col("path")
        inside = edits.filter(place.str.contains(rf"{owner}(\.\w+$|::)"))
        edits = inside if inside.height else edits.filter(place.str.contains(f"{owner}/"))
    if edits.is_empty() and found.is_empty():
        return None
    return _story(snapshot, f"Function {name}", found["id"].to_list(), edits, id)


def _arrival(snapshot: Snapshot, ids: list[str]) -> dict[str, object]:
    """When the first of these declarations came, if that is known of them all."""
    own = snapshot.table(Declarations).filter(among("id", ids))
    if own.is_empty() or own["arrived"].has_nulls():
        return {}
    commit = commit_table(snapshot).filter(among("id", own["arrived"])).sort("seq").head(1)
    own = own.filter(arrived=commit.item(0, "id"))
    paths = snapshot.table(Files).filter(among("id", own["file"]))["path"].to_list()
    first = outcomes(snapshot, commit, paths).row(0, named=True)
    told = f"{dated(snapshot, first['id'])}: {first['subject']}"
    if own["moved"].any():
        return {"In its file since": (f"{told}. Another file had the name earlier", first["id"])}
    return {
        "First seen": (told, first["id"]),
        "By": pointer(snapshot, first["author"]),
        "First shipped": pointer(snapshot, first["shipped"]),
    }


def _story(
    snapshot: Snapshot, title: str, ids: list[str], edits: pl.DataFrame, node: str
) -> Report:
    commits = commit_table(snapshot).filter(among("id", edits["commit"]))
    main = main_or_all(commits)
    edits = edits.join(main, left_on="commit", right_on="id").sort("seq", "file")
    files = edits.group_by("file", maintain_order=True).agg(
        commits=col("commit").n_unique(), first=col("commit").first(), last=col("commit").last()
    )
    arrival = _arrival(snapshot, ids)
    lines = call_facts(snapshot, ids) | arrival
    if main.height:
        first, last = main["id"][0], main["id"][-1]
        unknown = "" if ids else "; none was found at the tip"
        if not arrival:
            lines["Earliest edit"] = (f"{dated(snapshot, first)}; it may be older", first)
        lines |= {
            "Last edited": (dated(snapshot, last), last),
            "Commits": total(commits),
            "Evidence": f"its history is that of diffs to functions of this name{unknown}",
        }
    else:
        lines["Edits"] = "unknown: only functions are followed through diffs, and none has its name"
    sections = filled(
        *call_sections(snapshot, ids),
        Section("Files", named(snapshot, files, "file", "first", "last")),
        commit_list(snapshot, commits),
        commit_list(snapshot, commits_naming(snapshot, node, *ids), "Commits that name it"),
    )
    return Report(title, facts(lines), sections)
