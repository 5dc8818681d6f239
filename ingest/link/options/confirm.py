"""Decides which of the places that may define an option do."""

import polars as pl

from ....graph.table import among
from ...code.options import kebab
from ...model import OptionForm
from ...schema import OptionSites

__all__ = ["PlacedSites", "confirm_sites"]

_CERTAIN = [OptionForm.DECLARED, OptionForm.COMPARED, OptionForm.USAGE]
_MIN_COMPARED = 3
_MIN_THOROUGH = 20


class PlacedSites(OptionSites):
    """The sites in the files of one repository's tip."""

    DECLARED = {"path": pl.String}


def confirm_sites(sites: PlacedSites) -> PlacedSites:
    """The sites that define something, each under the name that a user types.

    A table of names is one of options if the usage text or the documents give most of them as
    options. A table of settings that they do not give so holds configuration keys.
    """
    form, name, named = pl.col("form"), pl.col("name"), pl.col("named")
    known = sites.filter(among("form", [OptionForm.MENTIONED, OptionForm.USAGE]))["name"].unique()
    grouped = _respelled(sites.filter(pl.col("group").is_not_null()), known)
    grouped = grouped.with_columns(named=among("name", known))

    share = _in_group(named.mean())
    # Documents have some option for most common words, so those count for less.
    compound = name.str.contains(r"\w[-_.A-Z]\w")
    compounds = _in_group(name.filter(named, compound).n_unique())
    many = _in_group(name.filter(named).n_unique()) >= 8
    # What has its dashes already may as well be a list of another program's options.
    enough = pl.when(pl.col("spelling").is_null()).then(0.75).otherwise(0.5)
    listed = (share >= enough) & ((compounds >= 3) | (many & (share >= 0.8) & (compounds >= 1)))
    described = form != OptionForm.POSSIBLE
    listed_with_help = described & (share >= 0.6) & (_in_group(named.sum() >= 3) | named & compound)
    is_option = among("form", _CERTAIN) | listed_with_help | (listed & (named | described))
    keys = grouped.filter(~is_option, form=OptionForm.SETTING).with_columns(
        name=pl.coalesce("spelling", "name"), spelling=None
    )
    options = grouped.filter(is_option)
    alone = sites.filter(pl.col("group").is_null(), among("form", _CERTAIN))
    parts = [alone, options, _negations(options, known), keys, _through_constants(sites)]
    found = PlacedSites.of(pl.concat(PlacedSites.of(part) for part in parts))
    return _without_stray_comparisons(found, sites.filter(form=OptionForm.MAIN)["path"], known)


def _without_stray_comparisons(
    sites: PlacedSites, mains: pl.Series, known: pl.Series
) -> PlacedSites:
    """Code also looks for other programs' options: in a command that it runs, or in its output.

    So a comparison defines an option only in a file that parses arguments: one that starts a
    program or declares options, or that compares several, of which the documents give some.
    """
    name, compared = pl.col("name"), pl.col("form") == OptionForm.COMPARED
    declared = sites.filter(~compared)["name"]
    names = name.filter(compared).unique()
    several = (names.len() >= _MIN_COMPARED).over("path")
    documented = (names.is_in(known.implode()).mean() >= 0.4).over("path")
    # Documents that give the declared options would give these too, if they were the program's.
    thorough = declared.unique().is_in(known.implode()).sum() >= _MIN_THOROUGH
    plausible = documented | (_named_for_parsing() & (not thorough))
    declares = (~compared & name.str.starts_with("-")).any().over("path")
    is_parser = among("path", mains) | declares | (several & plausible)
    is_declared = name.str.replace("^--no-", "--").is_in(declared.implode())
    return PlacedSites.of(
        sites.filter(~compared | is_parser | is_declared | among("name", declared))
    )


def _named_for_parsing() -> pl.Expr:
    return pl.col("path").str.contains(
        r"(?i)(^|/)(bin|cli|cmd)/|(arg|opt|cli|cmd|command|main|flag)[^/]*$"
    )


def _negations(options: pl.DataFrame, known: pl.Series) -> pl.DataFrame:
    """`--no-colour` for a row `colour` that is true by default, if the documents give it."""
    switches = options.filter(pl.col("default").str.contains("(?i)^.?true.?$"))
    negated = switches.with_columns(name="--no-" + pl.col("name").str.slice(2), default=None)
    return negated.filter(among("name", known))


def _through_constants(sites: PlacedSites) -> pl.DataFrame:
    """The options that are named by another file's constant, where that has one value."""
    constants = sites.filter(form=OptionForm.CONSTANT).unique(["field", "name"])
    constants = constants.filter(pl.col("field").is_unique())
    references = sites.filter(form=OptionForm.REFERS).drop("spelling").rename({"name": "spelling"})
    named = references.join(constants.select("name", spelling="field"), on="spelling")
    return named.with_columns(form=pl.lit(OptionForm.DECLARED))


def _in_group(value: pl.Expr) -> pl.Expr:
    return value.over("group", pl.when(pl.col("group").str.contains(r"^\d")).then("path"))


def _respelled(sites: pl.DataFrame, known: pl.Series) -> pl.DataFrame:
    """`tabWidth` as `--tab-width`, in a table whose options the documents write so."""
    names = {name: f"--{kebab(name)}" for name in sites["name"].unique() if name.startswith("--")}
    sites = sites.with_columns(hyphenated=pl.col("name").replace(names))
    better = _in_group(among("hyphenated", known).sum() > among("name", known).sum())
    return sites.with_columns(name=pl.when(better).then("hyphenated").otherwise("name"))
