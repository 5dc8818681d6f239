"""The kind of one commit or pull request, from the surest evidence that it has."""

import polars as pl
from polars import Boolean, Int8, Int32, String, col

from ....graph.model import CommitKind
from ....graph.schema import Touches
from ....graph.table import Table, among
from ..earlier import Earlier
from .files import Sort, changed_files
from .guesses import guess_kinds
from .rules import first_match, pattern, rules
from .titles import Texts, parse_titles

__all__ = ["GUESSED", "SHOWN", "STATED", "Verdicts", "judge"]

# How a kind is known: its authors state it, its files or plain words show it, or it is a guess.
STATED, SHOWN, GUESSED = 3, 2, 1

MIN_WORDS = 2  # in a title, for a guess
LIKELY = 0.4  # the least probability of a guess
# Release notes only count these kinds, so a change of code needs a surer guess to be one.
_UNLISTED = [CommitKind.CHORE, CommitKind.BUILD, CommitKind.TEST, CommitKind.DEPENDENCY]
SURE = 0.7
VERSION_LINES = 8  # of code, at most, that a version bump changes


class Verdicts(Table):
    DECLARED = {
        "seq": Int32,
        "kind": CommitKind,
        "certainty": Int8,  # 0 where there is no kind
        "scope": String,
        "headline": String,
        "breaking": Boolean,  # its authors say so
        "upgrade_note": String,
    }


def judge(texts: Texts, touches: Touches, earlier: Earlier) -> Verdicts:
    rows = texts.join(changed_files(touches), on="seq", how="left", maintain_order="left")
    return earlier.recall(Verdicts, rows, _judge_each)


def _judge_each(commits: pl.DataFrame) -> Verdicts:
    """`commits` has the columns of `Texts` and of `ChangedFiles`."""
    rows = parse_titles(Texts.of(commits)).hstack(commits.drop(*Texts.COLUMNS))
    rows = rows.with_columns(stated=_stated(), shown=_shown())
    says_enough = col("headline").str.count_matches(r"\p{L}{2,}") >= MIN_WORDS
    undecided = rows.filter(col("stated").is_null(), col("shown").is_null(), says_enough)
    rows = rows.join(guess_kinds(undecided), on="seq", how="left", maintain_order="left")
    rows = rows.with_columns(guessed=_guessed())
    certainty = (
        pl.when(_says("follow-up"), col("fragment").is_null()).then(GUESSED)
        .when(col("stated").is_not_null()).then(STATED)
        .when(col("shown").is_not_null()).then(SHOWN)
        .when(col("guessed").is_not_null()).then(GUESSED)
        .otherwise(0)
    )  # fmt: skip
    rows = rows.with_columns(kind=pl.coalesce("stated", "shown", "guessed"), certainty=certainty)
    rows = rows.with_columns(upgrade_note=_upgrade_note())
    breaking = pl.any_horizontal(
        "marked",
        "breaking_fragment",
        col("upgrade_note").is_not_null(),
        col("statement").str.contains(pattern("breaking", "tag")),
    )
    undoes = col("kind").eq_missing(CommitKind.REVERT) & ~col("marked")
    return Verdicts.of(rows.with_columns(breaking=(breaking & ~undoes).fill_null(False)))


def _only(*sorts: Sort) -> pl.Expr:
    """Whether a commit changes files, and all are of these sorts."""
    others = [str(sort) for sort in Sort if sort not in sorts]
    any_other = pl.any_horizontal(col("sorts").list.contains(sort) for sort in others)
    return (col("sorts").list.len() > 0) & ~any_other


def _has(sort: Sort) -> pl.Expr:
    return col("sorts").list.contains(pl.lit(sort))


def _says(name: str) -> pl.Expr:
    return col("headline").str.contains(pattern("wording", name))


def _stated() -> pl.Expr:
    outright = first_match(col("statement"), rules()["outright"].items())
    # `fix: revert to polling` is a fix, and so is a revert that the changelog calls one.
    typed = col("typed").is_not_null() | col("fragment").eq_missing(CommitKind.FIX)
    overruled = outright.eq(CommitKind.REVERT) & typed
    manifests = _only(Sort.BUILD, Sort.GENERATED, Sort.TOOLING, Sort.FOREIGN)
    bump = _says("bump") & ~_says("version") & (manifests | col("sorts").is_null())
    return pl.coalesce(
        pl.when(~overruled).then(outright),
        pl.when(bump & col("typed").ne_missing(CommitKind.FEATURE)).then(
            pl.lit(CommitKind.DEPENDENCY)
        ),
        pl.when(col("fragment") != CommitKind.CHORE).then("fragment"),
        "typed",
    )


def _shown() -> pl.Expr:
    worded = _worded("kind")
    few_lines = (col("code_added") + col("code_deleted")).fill_null(0) <= VERSION_LINES
    # A lock file changes with a dependency's version.
    own_version = _says("version") & few_lines & ~_has(Sort.GENERATED).fill_null(False)
    # A fragment such as 12.misc.rst says only that this is neither a fix nor a feature.
    minor = col("fragment").eq_missing(CommitKind.CHORE)
    minor |= col("scope").str.contains(pattern("wording", "linter")).fill_null(False)
    specific = worded.is_in([str(CommitKind.PERFORMANCE), str(CommitKind.REFACTOR)])
    return (
        pl.when(_only(Sort.DOCUMENT)).then(pl.lit(CommitKind.DOCS))
        .when(_only(Sort.TEST, Sort.EXAMPLE) & _has(Sort.TEST)).then(pl.lit(CommitKind.TEST))
        .when(_only(Sort.TOOLING)).then(pl.lit(CommitKind.BUILD))
        .when(own_version).then(pl.lit(CommitKind.VERSION_BUMP))
        .when(minor & ~specific.fill_null(False)).then(pl.lit(CommitKind.CHORE))
        # Where no code changes, `Fix` may as well be about the build or an example.
        .when(_has(Sort.CODE) | (col("sorts").list.len().fill_null(0) == 0)).then(worded)
    )  # fmt: skip


def _guessed() -> pl.Expr:
    hides_code = among("guess", _UNLISTED) & _has(Sort.CODE).fill_null(True)
    likely = col("probability") >= pl.when(hides_code).then(SURE).otherwise(LIKELY)
    # Projects call much work on their code a chore that their users would want to hear of.
    likely &= ~(hides_code & col("guess").eq(CommitKind.CHORE))
    only_fragments = pl.when(col("sorts").list.len() == 0).then(pl.lit(CommitKind.DOCS))
    return pl.coalesce(only_fragments, pl.when(likely).then("guess"), _worded("hint"))


def _worded(name: str) -> pl.Expr:
    return first_match(col("headline"), ((r["is"], r["match"]) for r in rules()["wording"][name]))


def _upgrade_note() -> pl.Expr:
    """The text after `BREAKING CHANGE:`. A dependency's quoted release notes are not ours."""
    note = col("message").str.extract(pattern("breaking", "note"))
    note = note.str.replace(r"(?s)\n[\w-]+(?:-[bB]y|-Id): .*", "").str.replace_all(r"\s+", " ")
    quoted = col("kind").eq_missing(CommitKind.DEPENDENCY) & ~col("marked")
    return pl.when(~quoted & ~note.str.contains(pattern("breaking", "denial"))).then(note)
