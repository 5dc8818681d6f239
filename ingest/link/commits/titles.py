"""What a commit's subject says once the marks of forges and backport bots are taken off."""

import polars as pl
from polars import col

from ....graph.table import Table
from ..earlier import Earlier
from ..stages import OrderedCommits

__all__ = ["Titles", "read_titles"]

# In a verbose pattern, Rust drops a bare space even between brackets.
_PORT = r"(?:back[-\ ]?port(?:ed|s)?|cherry[-\ ]?pick(?:ed|s)?|uplift)"
_NUMBER = r"(?:\#|gh-|!)\d+"
_NUMBERS = rf"(?:(?:of|from|pr|pull\ request):?\ )*{_NUMBER}(?:(?:,|,?\ and|\ &)?\ {_NUMBER})*"
_BRANCH = r"(?:[a-z][\w-]*[-/_\ ])?v?\d+(?:[._](?:\d+|x))+[\w.-]*|(?:release[-/]|v)\d+|stable|lts"

# [8.2.x], [release/8.0], [PR #1/abc backport], Backport #12:, 3.9: and the like.
_PREFIX = rf"""(?ix)^(?:(?:
    \[(?:{_BRANCH})\] | \((?:{_BRANCH})\) | (?:v|release-)?\d+\.(?:\d+|x)(?:\.x)?:
  | \[[^\[\]]{{0,40}}{_PORT}[^\[\]]{{0,40}}\]
  | (?:automated\ |manual\ )?{_PORT}(?:\ {_NUMBERS})?(?:\ (?:to|on|into)\ (?:branch\ )?[\w./-]+)?:
  | {_PORT}\ {_NUMBERS} | (?-i:UPSTREAM|FROMGIT|FROMLIST): | 🍒
)[-:\ ]*)+"""
_PORT_SUFFIX = rf"[(\[](?:(?:{_BRANCH})\ )?{_PORT}[^()\[\]]{{0,40}}[)\]]|\[(?:{_BRANCH})\]"
# Backport "Title" to LTS, and Backport of Title into release/1.0.
_AROUND = rf"""(?ix)^{_PORT}(?:\ of)?:?\ (?:
    "(.+)"(?:\ (?:to|into|onto|on|for)\ [^"]{{1,40}})?
  | (.+)\ (?:to|into|onto)\ (?:{_BRANCH})
)(?:\ \({_NUMBER}\))*$"""
_SUFFIX = rf"(?ix)(?:[\s.]*(?:\({_NUMBER}\)|{_PORT_SUFFIX}))*[\s.]*$"
# Where a subject, or a line of the body, says which pull requests it is a port of.
_CLAIM = rf"""(?ix)
    (?:^|[(\[]|\]\ ?)(?:automated\ |manual\ |this\ is\ an?\ (?:automatic\ )?)?{_PORT}\ {_NUMBERS}
  | \[pr\ \#\d+(?:/[0-9a-f]+)?\ {_PORT}\]"""
_BODY_CLAIM = rf"""(?imx)
  ^\(?(?:this\ is\ an?\ )?(?:automat(?:ic|ed)\ |manual\ )?{_PORT}(?:-of|-from)?:?\ {_NUMBERS}"""
_REQUEST_URL = r"https?://\S+/(?:pull|merge_requests)/"
_REQUEST_MERGE = r"^Merge pull request #(\d+) "
_MERGE_NUMBER = (
    r"\A(?:Merge pull request #|Merged PR |Merged in \S+ \(pull request #|Pull request #"
    r"|(?s:.*)\nSee merge request \S*!)(\d+)"
)
# At the start of the subject or of a sentence, where it is no mere talk of a revert.
_REVERTED_REQUEST = r"""(?mx)
    (?:\A(?:\S+:\ )?(?i:reverts?) | (?:^|\.\ )(?:Reverts|This\ (?:PR\ |commit\ )?reverts)):?
    \ (?i:pr\ |(?:pull|merge)\ request\ )?
    (?:[\w./-]*[\#!] | https?://\S+/(?:pull|merge_requests)/)(\d+)\b"""


class Titles(Table):
    """The pull request that each commit landed, and those that it may be a port of."""

    DECLARED = {
        "seq": pl.Int32,
        "words": pl.String,  # its title, or that of the pull request that it merges, in lower case
        "marked": pl.Boolean,  # the subject says that it is a port, or names a branch
        "request": pl.String,
        "claimed": pl.List(pl.String),  # it says that it is a port of these
        "inherited": pl.List(pl.String),  # its subject kept these, as a port's does
        "reverted": pl.String,  # the pull request that it says it reverts
    }


def read_titles(commits: OrderedCommits, earlier: Earlier) -> Titles:
    return earlier.recall(Titles, commits.select("seq", "merge", "subject", "message"), _read_each)


def _read_each(commits: pl.DataFrame) -> Titles:
    subject, message = col("subject").fill_null(""), col("message")
    # A forge puts the title of a pull request under the subject of its merge.
    titled_below = subject.str.contains(r"^(?:Merge pull request #|Merged in |Merge branch ')")
    below = message.str.extract(r"\A.*\n\s*(\S.*)")
    title = pl.when(titled_below).then(below).otherwise(subject)
    title = title.str.replace(r"^(?:Merged PR |Pull request #)\d+: ", "")
    rows = commits.select(
        "seq",
        "merge",
        subject=subject,
        title=title,
        merged=pl.when("merge").then(message).str.extract(_MERGE_NUMBER),
        reverted=pl.when(~col("merge")).then(message).str.extract(_REVERTED_REQUEST),
        in_body=message.str.replace_all(_REQUEST_URL, "#").str.extract(_BODY_CLAIM, 0),
    )
    rows = rows.with_columns(suffix=col("subject").str.extract(_SUFFIX, 0))
    words = col("title").str.replace(_AROUND, "$1$2").str.replace(_PREFIX, "")
    words = words.str.replace(_SUFFIX, "")
    added = col("suffix").str.extract_all(rf"(?i)\({_NUMBER}\)").list.join(" ")
    picked_merge = pl.when(~col("merge")).then(col("subject").str.extract(_REQUEST_MERGE))
    # The subject of a revert quotes the marks of its target.
    own_words = col("subject").str.replace(r'".*"', "")
    claim = pl.coalesce(own_words.str.extract(_CLAIM, 0), "in_body")
    return Titles.of(
        rows.with_columns(
            words=words.str.to_lowercase().replace("", None),
            marked=col("subject").str.contains(_PREFIX)
            | col("subject").str.contains(_AROUND)
            | col("suffix").str.contains(f"(?ix){_PORT_SUFFIX}"),
            request=pl.coalesce("merged", _numbers(added).list.last()),
            claimed=claim.str.replace(r"/[0-9a-f]+", "").pipe(_numbers),
            inherited=pl.concat_str(picked_merge, added, ignore_nulls=True).pipe(_numbers),
        )
    )


def _numbers(text: pl.Expr) -> pl.Expr:
    return text.fill_null("").str.extract_all(r"\d+")
