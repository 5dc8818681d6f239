"""The questions that benchmarks/search.py asks, each with the changes that answer it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from polars import col

from commitkg.graph import KnowledgeGraph
from commitkg.graph.table import among

_NUMBER = re.compile(r"#(\d+)")
# Numbers, shas and addresses would give the answer away. The rest is markup.
_HIDDEN = re.compile(
    r"https?://[^\s)>]+|\[(?:[A-Z]+ ?)+(?:#\d+)?\]|#\d+|\b[0-9a-f]{7,40}\b|:[\w:]+:(?=`)|<[^>]*>`_+"
)


@dataclass(frozen=True)
class Entry:
    text: str
    tickets: set[str]
    changes: set[str]


@dataclass(frozen=True)
class Regression:
    symptom: str
    good: str
    bad: str
    changes: set[str]


def entries(kg: KnowledgeGraph, changelog: str) -> Iterator[Entry]:
    """The items of a changelog that name a pull request or an issue for which work was done."""
    work = kg.table("work").join(kg.table("commits"), left_on="commit", right_on="id")
    work = work.join(kg.table("tickets"), left_on="ticket", right_on="id")
    work = work.select("ticket", "change", number=col("name").str.extract(r"^#(\d+)$"))
    for item in re.findall(r"^ ?[-*] (.+(?:\n {2,}\S.*)*)", changelog, re.M):
        rows = work.filter(among("number", _NUMBER.findall(item)))
        text = " ".join(_HIDDEN.sub(" ", item).split()).strip(":,()[]` ")
        if rows.height and len(text.split()) > 2:
            yield Entry(text[:1000], set(rows["ticket"]), set(rows["change"]))


def regressions(kg: KnowledgeGraph) -> Iterator[Regression]:
    """Fixes that name one origin, newest first. The first release with that origin is the bad one.

    A fix that is older than this release is left out, since no user would have seen its bug.
    """
    commits = kg.table("commits").filter("main", ~col("merge"))
    fixes = commits.select("headline", "seq", fix="id", fix_change="change")
    fixes = fixes.join(
        kg.table("changes").select(fix_change="id", fixed="release"), on="fix_change"
    )
    origins = commits.select("change", bad="release", origin="id")
    releases = kg.table("refs").select(bad="id", good="previous", released="seq")
    stated = kg.table("corrections").filter("stated", probability=1).select("fix", "origin")
    rows = stated.filter(col("fix").is_unique()).join(fixes, on="fix").join(origins, on="origin")
    rows = rows.join(releases, on="bad").drop_nulls(["good", "headline"])
    rows = rows.filter(col("seq") > col("released"), col("fixed").ne_missing(col("bad")))
    for row in rows.sort("seq", descending=True).iter_rows(named=True):
        symptom = " ".join(_HIDDEN.sub(" ", row["headline"]).split())
        yield Regression(symptom, row["good"], row["bad"], {row["change"]})
