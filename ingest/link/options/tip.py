"""Adds the options that syntax trees and documents show to what idioms found at the tip."""

from collections.abc import Sequence

import polars as pl

from ....graph.model import Kind, Usage
from ....graph.table import Table, TableSet, among
from ...code.idioms import ignored, offers_options, outside_scripts
from ...code.readers import outline_keys
from ...model import OptionForm
from ...schema import OptionReads, OptionSites, SettingFields, TextOptions, Tip, Tree
from ..facts import Facts
from .confirm import PlacedSites, confirm_sites
from .programs import Programs
from .settings import PlacedFields, nested_keys
from .uses import CodeAtTip, OptionDefinitions, PlacedReads, option_uses

__all__ = ["link_options", "options_of"]

# Of a program's sites for one name, those that show it best define it.
_WEAKNESS = {OptionForm.COMPARED.value: 1, OptionForm.POSSIBLE.value: 2, OptionForm.USAGE.value: 3}


def link_options(facts: Facts) -> CodeAtTip:
    """What the files at each repository's tip do with flags and APIs."""
    blobs = facts[Tree].select("source", key=outline_keys()).unique(maintain_order=True)
    own: dict[type[Table], dict[str, pl.DataFrame]]
    own = {table: _by_source(facts[table]) for table in (Tree, Tip, TextOptions)}
    for table in (OptionSites, SettingFields, OptionReads):
        own[table] = _by_source(facts[table].join(blobs, on="key", maintain_order="left"))
    parts = [CodeAtTip.empty()]
    for source in own[Tree]:
        tables = {table: rows.get(source, table.empty()) for table, rows in own.items()}
        found = options_of(source, TableSet(tables))
        parts.append(CodeAtTip.of(found.with_columns(source=pl.lit(source))))
    return CodeAtTip.of(pl.concat(parts))


def _by_source(rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
    parts = rows.partition_by("source", as_dict=True)
    return {str(source): own for (source,), own in parts.items()}


def options_of(repository: str, facts: TableSet) -> CodeAtTip:
    """The same for one repository, given its Tree with what was scanned and parsed of that."""
    tree, tip, texts = facts[Tree], facts[Tip], facts[TextOptions]
    sites, fields, reads = facts[OptionSites], facts[SettingFields], facts[OptionReads]
    files = tree.select("path", key=outline_keys()).drop_nulls("key")
    path = pl.col("path")
    in_package = path.str.replace(r"[^/]*$", "__init__.py").is_in(tree["path"].implode())
    judged = pl.when(in_package).then(outside_scripts(path)).otherwise(path)
    own = files.with_columns(judged=judged).filter(offers_options(pl.col("judged"))).drop("judged")
    placed = pl.concat([PlacedSites.of(own.join(sites, on="key")), PlacedSites.of(texts)])
    project = repository.rpartition("/")[2]
    mains = placed.filter(form=OptionForm.MAIN)["path"]
    programs = Programs(project, tree["path"], mains)

    keys = nested_keys(PlacedFields.of(own.join(fields, on="key").sort("path", "line")), project)
    found = pl.concat([confirm_sites(PlacedSites.of(placed)), keys])
    found = found.filter(~ignored(pl.col("name"), "flag"))
    defining, others = _split(_with_programs(found, programs))
    uses = option_uses(defining, PlacedReads.of(files.join(reads, on="key")))

    rows = [
        _with_programs(CodeAtTip.of(tip), programs),
        defining.with_columns(relation=pl.lit(Usage.DEFINES), sure=True, line=None),
        pl.concat([uses, others.select(uses.columns)]).with_columns(relation=pl.lit(Usage.USES)),
    ]
    whole = pl.concat(CodeAtTip.of(part) for part in rows)
    whole = whole.with_columns(pl.col("kind").fill_null(Kind.FLAG), pl.col("count").fill_null(1))
    program = pl.when(pl.col("program").drop_nulls().n_unique() > 1).then("program")
    return CodeAtTip.of(whole.with_columns(program=program).unique().sort(pl.all()))


def _with_programs(rows: pl.DataFrame, programs: Programs) -> pl.DataFrame:
    """An option belongs to its file's program, and a configuration key to its package.

    What an idiom's pattern finds, other than an option, belongs to the whole repository.
    """
    name, path = pl.col("name"), pl.col("path")
    is_site = "form" in rows.columns
    defines = pl.lit(True) if is_site else pl.col("relation") == Usage.DEFINES
    is_option = defines & name.str.starts_with("-")
    is_key = pl.lit(is_site) & name.str.contains("[a-z]")
    paths: Sequence[str] = rows.filter(is_option | is_key)["path"].unique().to_list()
    of_file = path.replace_strict(paths, [programs.of(p) for p in paths], default=None)
    of_package = path.replace_strict(paths, [programs.package_of(p) for p in paths], default=None)
    program = pl.when(is_option).then(of_file).when(is_key).then(of_package)
    return rows.with_columns(program=program.cast(pl.String))


def _split(sites: pl.DataFrame) -> tuple[OptionDefinitions, pl.DataFrame]:
    """The sites that define an option, and those that only test for one that is defined better."""
    weakness = pl.col("weakness")
    sites = sites.with_columns(weakness=pl.col("form").replace_strict(_WEAKNESS, default=0))
    best = weakness == weakness.min().over("program", "name")
    # A file with nothing but a usage text prints it for the parser in another.
    only_usage = (pl.col("form") == OptionForm.USAGE).all().over("program")
    defines = best & ~(only_usage & (weakness > weakness.min().over("name")))
    stated = pl.col("default").drop_nulls().min().over("program", "name")
    sites = sites.with_columns(pl.col("default").fill_null(stated), defines=defines)
    # In the file that declares an option, what might be another declaration is part of that one.
    in_declaration = (pl.col("form") == OptionForm.POSSIBLE) & pl.col("defines").any().over(
        "path", "name"
    )
    tests = sites.filter(~pl.col("defines"), among("weakness", [1, 2]), ~in_declaration)
    return OptionDefinitions.of(sites.filter("defines")), tests
