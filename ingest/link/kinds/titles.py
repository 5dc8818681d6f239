"""The parts of a title: its lead, its type, its scope and what is left."""

import polars as pl
from polars import Boolean, Int32, String, col

from ....graph.model import CommitKind
from ....graph.table import Table
from .rules import kind_of_type, pattern

__all__ = ["Texts", "TitleParts", "lead_of", "parse_titles"]


class Texts(Table):
    """What each commit says. For the merge of a pull request, `title` is the request's."""

    DECLARED = {"seq": Int32, "title": String, "message": String}


class TitleParts(Texts):
    """The examples are from `OIL-12: fix(wick)!: trim it (#34)`."""

    DECLARED = {
        "statement": String,  # fix(wick)!: trim it (#34)
        "typed": CommitKind,  # fix
        "scope": String,  # wick
        "marked": Boolean,  # it has the !
        "headline": String,  # trim it
    }


def lead_of(title: pl.Expr) -> pl.Expr:
    """The tickets and the like that a title begins with."""
    return title.str.extract(pattern("title", "lead"), 0)


def parse_titles(texts: Texts) -> TitleParts:
    def part(form: str, name: str) -> pl.Expr:
        return col(form).struct.field(name)

    def parsed(column: str, form: str) -> pl.Expr:
        return col(column).str.extract_groups(pattern("title", form))

    def without_lead(text: pl.Expr) -> pl.Expr:
        return text.str.replace(pattern("title", "lead"), "")

    rows = texts.with_columns(statement=without_lead(col("title").str.head(400)))
    rows = rows.with_columns(form=parsed("statement", "typed"), tag=parsed("statement", "tagged"))
    by_form, by_tag = kind_of_type(part("form", "type")), kind_of_type(part("tag", "type"))
    # A type of the project's own, such as `types(wick):`, is known by its scope or its mark.
    marked = part("form", "mark").is_not_null()
    conventional = by_form.is_not_null() | marked | part("form", "scope").is_not_null()
    rest = (
        pl.when(conventional).then(part("form", "rest"))
        .when(by_tag.is_not_null()).then(part("tag", "rest"))
        .otherwise("statement")
    )  # fmt: skip
    rows = rows.with_columns(
        typed=pl.coalesce(by_form, by_tag),
        scope=part("form", "scope").str.strip_chars().replace("", None),
        marked=marked,
        rest=without_lead(rest),
    )
    rows = rows.with_columns(area=pl.when(col("scope").is_null()).then(parsed("rest", "scoped")))
    headline = without_lead(pl.coalesce(part("area", "rest"), "rest"))
    headline = headline.str.replace(pattern("title", "trail"), "")
    return TitleParts.of(
        rows.with_columns(
            scope=pl.coalesce("scope", part("area", "bracketed"), part("area", "plain")),
            headline=pl.coalesce(headline.replace("", None), "title"),
        )
    )
