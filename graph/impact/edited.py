"""Which functions and files of the tip a question is about."""

import re
from dataclasses import dataclass, field

import polars as pl
from polars import col

from ..model import Kind
from ..repository import EditedDeclaration, Repositories
from ..schema import Declarations, Imports, Refs, Usages
from ..snapshot import Snapshot
from ..table import among
from ..views.names.declarations import name_parts
from .change import ProposedChange

__all__ = ["Edited", "find_edited"]

_ANY_ARITY = (".js", ".jsx", ".cjs", ".mjs")  # JavaScript accepts any number of arguments


@dataclass
class Edited:
    """Ids of declarations and files."""

    functions: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)  # changed outside their functions too
    whole_files: set[str] = field(default_factory=set)  # any part of which may change
    # The new signature of each function whose callers must follow, or None if it is removed.
    signatures: dict[str, str | None] = field(default_factory=dict)
    # For each of those, whether it is sure that no call of the old one works any more.
    breaks: dict[str, bool] = field(default_factory=dict)


def find_edited(
    snapshot: Snapshot, start: pl.DataFrame, change: ProposedChange, repositories: Repositories
) -> Edited:
    """A diff names its functions, a flag stands for its readers, and a file for all that it has."""
    edited, declarations = Edited(), snapshot.table(Declarations)
    start = start.drop_nulls("id")
    for node in start["symbol"].drop_nulls().unique():
        if node.startswith(f"{Kind.FLAG}/"):
            edited.functions.update(
                snapshot.table(Usages).filter(symbol=node)["declaration"].drop_nulls()
            )
        else:
            edited.functions.update(_with_members(declarations, node))
    files = start.filter(col("symbol").is_null())
    located = (
        _read_diff(snapshot, files, change, repositories) if change.diff and files.height else {}
    )
    for name, file in files["name", "id"].rows():
        if name in located:
            _add_edits(snapshot, edited, file, located[name], change)
        elif headers := [
            name_parts(function)[-1] for path, function in change.functions if path == name
        ]:
            edited.functions.update(declarations.filter(among("name", headers), file=file)["id"])
            edited.files.add(file)
        else:
            edited.whole_files.add(file)
    edited.functions.update(declarations.filter(among("file", edited.whole_files))["id"])
    edited.files |= edited.whole_files
    return edited


def _with_members(declarations: Declarations, id: str) -> pl.Series:
    """A function with its overloads, or a class with its methods."""
    own = declarations.filter(id=id).select("file", "label")
    overloads = declarations.join(own, on=["file", "label"], how="semi")["id"]
    return pl.concat([overloads, declarations.filter(parent=id)["id"]])


def _read_diff(
    snapshot: Snapshot, start: pl.DataFrame, change: ProposedChange, repositories: Repositories
) -> dict[str, list[EditedDeclaration]]:
    source = start.item(0, "repository")
    tips = snapshot.table(Refs).filter("main", repository=source)["commit"]
    repository = repositories(source)
    if repository is None or tips.is_empty():
        return {}
    paths = dict(start["name", "path"].rows())
    return repository.edited_declarations(change.diff, tips[0].removeprefix("commit/"), paths)


def _add_edits(
    snapshot: Snapshot,
    edited: Edited,
    file: str,
    edits: list[EditedDeclaration],
    change: ProposedChange,
) -> None:
    declarations = snapshot.table(Declarations)
    includers = snapshot.table(Imports).filter(target=file)["file"]
    for edit in edits:
        if not edit.names:
            edited.files.add(file)
            continue
        qualified = "." + col("label").str.replace_all("::", ".", literal=True)
        named = declarations.filter(name=edit.names[-1])
        named = named.filter(qualified.str.ends_with("." + ".".join(edit.names)))
        found = named.filter(file=file)
        if found.is_empty() and not edit.has_body:  # a prototype, whose body is in another file
            found = named.filter(among("file", includers))
        overload = found.filter(among("signature", filter(None, (edit.before, edit.after))))
        ids = (overload if overload.height else found)["id"]
        edited.functions.update(ids)
        if edit.changes_signature:
            edited.signatures |= dict.fromkeys(ids, edit.after)
            # A prototype may give the default that the definition lacks, so both must agree.
            breaks = _breaks_calls(edit, file, change)
            edited.breaks |= {id: breaks and edited.breaks.get(id, True) for id in ids}


def _breaks_calls(edit: EditedDeclaration, file: str, change: ProposedChange) -> bool:
    if edit.after is not None:
        return edit.changes_arity and not file.endswith(_ANY_ARITY)
    # A method may still be inherited, and a function whose name the diff adds may have moved.
    name = re.compile(rf"\b{re.escape(edit.names[-1])}\b")
    added = (line for diff in change.edits for hunk in diff.hunks for line in hunk.added)
    return len(edit.names) == 1 and edit.has_body and not any(map(name.search, added))
