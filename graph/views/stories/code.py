"""The parts of stories that come from the structure of the code at the tip."""

from collections.abc import Sequence

import polars as pl
from polars import col

from ...model import DeclarationKind
from ...paths import is_test
from ...report import Section
from ...schema import Calls, Declarations, Files, Imports
from ...snapshot import Snapshot
from ...table import among
from ..subjects.calls import calls_to
from ..wording import count, named

__all__ = ["call_facts", "call_sections", "file_sections", "importer_facts", "importer_list"]


def call_facts(snapshot: Snapshot, ids: Sequence[str]) -> dict[str, object]:
    """Where a function or class is, and how much calls it."""
    own = snapshot.table(Declarations).filter(among("id", ids)).sort(~col("has_body"), "start")
    if own.is_empty():
        return {}
    lines: dict[str, object] = {}
    if own.n_unique(["file", "label"]) == 1:
        first = named(snapshot, own, "file").row(0, named=True)
        place = (f"{first['file']}:{first['start']}", first["file_id"])
        lines["Defined in" if first["has_body"] else "Declared in"] = place
        lines["Signature"] = "\n".join(own["signature"].unique(maintain_order=True))
    calls = calls_to(snapshot, _callable(snapshot, ids))
    if calls.height:
        files = count(calls["file"].n_unique(), "file")
        lines["Callers"] = f"{calls['caller'].n_unique():,}, in {files}"
    elif (own["kind"] != DeclarationKind.CLASS).any():  # a type may be much used and never called
        lines["Callers"] = "none found"
    return lines


def call_sections(snapshot: Snapshot, ids: Sequence[str]) -> list[Section]:
    declarations = snapshot.table(Declarations)
    own = declarations.filter(among("id", ids))
    several = own.n_unique(["file", "label"]) > 1
    places = own.filter(several).select(name="id", file="file", line="start", signature="signature")
    calling = _tests_last(
        snapshot, calls_to(snapshot, _callable(snapshot, ids)).sort("file", "line")
    )
    calling = calling.select(
        "caller", "file", "line", times="count", calls=pl.when(several).then("callee")
    )
    called = snapshot.table(Calls).filter(among("caller", ids)).sort("line")
    called = called.join(
        declarations.select(callee="id", there="file"), on="callee", maintain_order="left"
    )
    called = called.select(function="callee", file="there").unique(maintain_order=True)
    overriding = declarations.filter(among("overrides", ids)).select(method="id", file="file")
    return [
        Section("Definitions", named(snapshot, places, "name", "file")),
        Section("Callers", named(snapshot, calling, "caller", "file", "calls")),
        Section("Calls", named(snapshot, called, "function", "file")),
        Section("Members", _listed(snapshot, declarations.filter(among("parent", ids)))),
        Section("Overridden by", named(snapshot, overriding, "method", "file")),
    ]


def importer_list(snapshot: Snapshot, files: pl.Series) -> Section:
    """The other files that include or import any of these."""
    imports = snapshot.table(Imports).filter(among("target", files), ~among("file", files))
    rows = _tests_last(snapshot, imports.select("file").unique().sort("file"))
    return Section("Imported by", named(snapshot, rows.select("file", "test"), "file"))


def importer_facts(importers: Section) -> dict[str, object]:
    rows, tests = importers.rows, importers.rows["test"].count()
    among_them = f", {tests:,} of them tests" if tests else ""
    return {"Imported by": rows.height and count(rows.height, "file") + among_them}


def file_sections(snapshot: Snapshot, id: str) -> list[Section]:
    imported = snapshot.table(Imports).filter(file=id).select(file="target")
    return [
        Section("Imports", named(snapshot, imported, "file")),
        Section(
            "Functions and classes", _listed(snapshot, snapshot.table(Declarations).filter(file=id))
        ),
    ]


def _callable(snapshot: Snapshot, ids: Sequence[str]) -> list[str]:
    """These, and the constructors of the classes among them."""
    declarations = snapshot.table(Declarations)
    classes = declarations.filter(among("id", ids), kind=DeclarationKind.CLASS)
    members = declarations.join(classes.select(parent="id", owner="name"), on="parent")
    is_constructor = (col("name") == col("owner")) | among("name", ["__init__", "constructor"])
    return [*ids, *members.filter(is_constructor)["id"]]


def _listed(snapshot: Snapshot, declarations: pl.DataFrame) -> pl.DataFrame:
    calls = calls_to(snapshot, declarations["id"]).group_by(id="callee").len("callers")
    rows = declarations.join(calls, on="id", how="left").sort("file", "start")
    rows = rows.select(
        name="id", kind="kind", line="start", public=pl.when("public").then(True), callers="callers"
    )
    return named(snapshot, rows, "name")


def _tests_last(snapshot: Snapshot, rows: pl.DataFrame) -> pl.DataFrame:
    """Add `test`, which is true where the `file` is one, and null elsewhere."""
    files = snapshot.table(Files).filter(among("id", rows["file"]))
    tests = files.filter(is_test(col("path")))["id"]
    rows = rows.with_columns(test=pl.when(among("file", tests)).then(True))
    return rows.sort("test", maintain_order=True)
