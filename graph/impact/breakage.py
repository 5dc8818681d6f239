"""What may break: the code that depends on a change, read from the structure at the tip."""

from dataclasses import dataclass

import polars as pl
from polars import Int32, String, col

from ..model import DeclarationKind, Kind, Usage
from ..paths import is_test
from ..schema import Declarations, Files, Symbols, Usages
from ..snapshot import Snapshot
from ..table import Id, Table, among
from ..views.subjects.calls import calls_to
from ..views.subjects.dependents import Dependents, callers, importers
from .edited import Edited

__all__ = [
    "Breakage",
    "GoverningFlags",
    "LeftAlone",
    "ReachingApis",
    "find_breakage",
    "find_left_alone",
]

# A flag that is read further out than this decides too little of whether the change runs.
FLAG_DISTANCE = 1


class ReachingApis(Dependents):
    """Callers, each with the public `api` that it is or implements."""

    DECLARED = {"api": Id}


class GoverningFlags(Table):
    """Flags, each with the nearest function or file that reads or defines it."""

    DECLARED = {"symbol": Id, "holder": Id, "relation": Usage, "distance": Int32}


class LeftAlone(Table):
    """Callers that a diff does not edit, of functions whose signature it changes or removes."""

    DECLARED = {"caller": Id, "file": Id, "line": Int32, "callee": Id, "signature": String}


@dataclass(frozen=True)
class Breakage:
    """`tests` has one caller or importer for each file of tests."""

    callers: Dependents
    importers: Dependents
    apis: ReachingApis
    tests: Dependents
    flags: GoverningFlags
    left_alone: LeftAlone


def find_breakage(snapshot: Snapshot, edited: Edited) -> Breakage:
    calling, importing = callers(snapshot, edited.functions), importers(snapshot, edited.files)
    return Breakage(
        callers=calling,
        importers=importing,
        apis=_apis(snapshot, calling),
        tests=_tests(snapshot, calling, importing),
        flags=_flags(snapshot, calling, edited),
        left_alone=find_left_alone(snapshot, edited),
    )


def _apis(snapshot: Snapshot, calling: Dependents) -> ReachingApis:
    """The public APIs among the callers.

    An exported function often only passes its call on to one of the same name in a namespace,
    through a table of pointers that cannot be followed. The second then stands for the first.
    """
    functions = snapshot.table(Declarations).filter(col("kind") != DeclarationKind.CLASS)
    exported = functions.filter(
        "public", col("label") == col("name"), kind=DeclarationKind.FUNCTION
    )
    exported = exported.unique("name", keep="none").select("name", namesake="id")
    rows = calling.join(functions.drop("file"), on="id", maintain_order="left")
    rows = rows.join(exported, on="name", how="left", maintain_order="left")
    in_namespace = (col("kind") == DeclarationKind.FUNCTION) & col("label").str.contains("::")
    api = pl.when("public").then("id").when(in_namespace).then("namesake")
    rows = rows.with_columns(api=api).drop_nulls("api")
    return ReachingApis.of(rows.unique("api", keep="first", maintain_order=True))


def _tests(snapshot: Snapshot, calling: Dependents, importing: Dependents) -> Dependents:
    """The tests that call the change, then those that import it."""
    tests = snapshot.table(Files).filter(is_test(col("path")))["id"]
    reached = pl.concat([calling, importing]).filter(among("file", tests), col("distance") > 0)
    return Dependents.of(reached.unique("file", keep="first", maintain_order=True))


def _flags(snapshot: Snapshot, calling: Dependents, edited: Edited) -> GoverningFlags:
    flags = snapshot.table(Symbols).filter(kind=Kind.FLAG)["id"]
    usages = snapshot.table(Usages).filter(among("symbol", flags))
    near = calling.filter(col("distance") <= FLAG_DISTANCE).select("distance", declaration="id")
    in_functions = usages.join(near, on="declaration")
    in_functions = in_functions.with_columns(holder="declaration", relation=pl.lit(Usage.USES))
    in_files = usages.filter(among("file", edited.whole_files)).with_columns(
        holder="file", distance=0
    )
    rows = pl.concat([GoverningFlags.of(in_functions), GoverningFlags.of(in_files)])
    rows = rows.sort(
        "distance", "relation", "symbol", col("holder").str.starts_with("file/"), "holder"
    )
    return GoverningFlags.of(rows.unique("symbol", keep="first", maintain_order=True))


def find_left_alone(snapshot: Snapshot, edited: Edited) -> LeftAlone:
    calls = calls_to(snapshot, edited.signatures)
    calls = calls.filter(~among("caller", [*edited.functions, *edited.files]))
    signature = col("callee").replace_strict(edited.signatures, default=None, return_dtype=String)
    return LeftAlone.of(calls.with_columns(signature=signature).sort("callee", "file", "line"))
