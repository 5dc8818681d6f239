"""Where options are read, and in which functions flags are."""

import polars as pl

from ....graph.model import DeclarationKind, Kind, Usage
from ....graph.schema import Declarations, Symbols, Usages
from ....graph.table import Id
from ...code.tip import SEVERAL_WORDS
from ...schema import OptionReads, Tip
from ..files.lineage import FileNames
from .confirm import PlacedSites

__all__ = ["CodeAtTip", "OptionDefinitions", "PlacedReads", "option_uses", "with_declarations"]

# What holds the parsed options, as in `args.max_depth`.
_HOLDS_OPTIONS = r"(?i)(^|_|[a-z])(args|arguments|argv|opts?|options?|flags|config|cfg|settings)$"


class CodeAtTip(Tip):
    """The Tip rows of every repository, with the options that syntax trees show."""

    DECLARED = {
        "source": Id,
        "program": pl.String,  # of a definition, where its repository has several
        "spelling": pl.String,  # what a definition writes, if that is not the name
    }


class OptionDefinitions(PlacedSites):
    DECLARED = {"program": pl.String}


class PlacedReads(OptionReads):
    DECLARED = {"path": pl.String}


def option_uses(defined: OptionDefinitions, reads: PlacedReads) -> pl.DataFrame:
    """The `path`, `name` and `line` of each read that can mean only one option.

    That is a parser's getter given the name, the field that the definition fills, or a member of
    the parsed options that is named for it. A field is read only in its own language.
    """
    name, word, receiver = pl.col("name"), pl.col("word"), pl.col("receiver")
    options = defined.select("name", "field", plain=_plain(name), family=_family()).unique()
    found = reads.with_columns(plain=_plain(word), family=_family())
    members = found.filter(receiver.is_not_null())
    several_words = options.filter(name.str.contains(SEVERAL_WORDS))
    matches = [
        found.filter(receiver.is_null()).join(options, on=["plain", "family"]),
        members.join(options, left_on=["word", "family"], right_on=["field", "family"]),
        members.filter(receiver.str.contains(_HOLDS_OPTIONS)).join(
            several_words, on=["plain", "family"]
        ),
    ]
    named = pl.concat(part.select("path", "line", "word", "receiver", "name") for part in matches)
    # `server.allowedHosts` and `preview.allowedHosts` share a field, and differ in what holds it.
    exact = (name == word) | name.str.ends_with(receiver + "." + word).fill_null(False)
    alone = name.n_unique().over("path", "line", "word") == 1
    return named.filter(exact | alone).select("path", "name", "line").unique()


def _plain(name: pl.Expr) -> pl.Expr:
    return name.str.to_lowercase().str.replace_all("[-_.]", "")


def _family() -> pl.Expr:
    """One word for the endings of a language's files."""
    ending = pl.col("path").str.extract(r"\.(\w+)$")
    return ending.str.replace(r"^[cm]?[jt]sx?$", "js").str.replace(r"^(c|h|cu|hip)\w*$", "c")


def with_declarations(
    usages: Usages, symbols: Symbols, tip: CodeAtTip, names: FileNames, declarations: Declarations
) -> Usages:
    """A row for each innermost function that reads a flag, in place of its file's one row."""
    files = names.filter("tip").select("path", "file", source="repository")
    lines = tip.filter(kind=Kind.FLAG, relation=Usage.USES).drop_nulls("line")
    lines = lines.join(files, on=["source", "path"]).select("file", "name", "line").unique()
    functions = declarations.filter(pl.col("kind") != DeclarationKind.CLASS)
    around = (
        lines.lazy()
        .join(functions.lazy().select("file", "start", "end", declaration="id"), on="file")
        .filter(pl.col("line").is_between("start", "end"))
        .group_by("file", "name", "line")
        .agg(pl.col("declaration").sort_by("start", "declaration").last())
        .collect()
    )
    flags = symbols.filter(kind=Kind.FLAG).select("name", symbol="id")
    readers = around.join(flags, on="name").select("file", "symbol", "declaration").unique()
    rows = usages.drop("declaration").join(readers, on=["file", "symbol"], how="left")
    return Usages.of(rows.sort("file", "symbol", "declaration"))
