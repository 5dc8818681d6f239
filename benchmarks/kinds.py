"""How well kinds of change agree with a project's own labels, once those are hidden.

    python benchmarks/kinds.py types GRAPH       strike the conventional type from each subject
    python benchmarks/kinds.py fragments GRAPH   hide the changelog fragments, or keep them

It scores the labelled commits of the main line, and prints precision, recall and F1 for each kind.
"""

import argparse
from pathlib import Path

import polars as pl
from polars import col

from commitkg.graph import KnowledgeGraph
from commitkg.graph.schema import Touches
from commitkg.ingest.link.kinds.requests import Brought, judge_with_requests, request_title
from commitkg.ingest.link.kinds.titles import Texts

# The labels are read here by patterns of their own, not by the rules that are measured.
TYPE = r"(?m)^(?:\* )?(\w+)(\([^)]*\))?!?:"
TYPES = {
    "fix": "fix", "feat": "feature", "perf": "performance", "refactor": "refactor",
    "style": "refactor", "docs": "docs", "test": "test", "build": "build", "ci": "build",
    "chore": "chore", "release": "version-bump",
}  # fmt: skip
FRAGMENT = r"(?i)^(?:changelog|changes|news)/[^/]+?\.([a-z]+)(?:\.rst|\.md)?$"
FRAGMENTS = {
    "bugfix": "fix", "feature": "feature", "improvement": "feature", "doc": "docs",
    "deprecation": "deprecation", "vendor": "dependency", "packaging": "build",
}  # fmt: skip


def score(commits: pl.DataFrame, touches: pl.DataFrame) -> None:
    """Judge all `commits`, and print how those with a `truth` fare."""
    merges = commits.select(request="id", merge_seq="seq")
    brought = commits.join(merges, on="request").select("seq", request="merge_seq")
    verdicts = judge_with_requests(Texts.of(commits), Touches.of(touches), Brought.of(brought))
    rows = commits.filter("main", ~col("merge")).select("seq", "truth").drop_nulls()
    rows = rows.join(verdicts, on="seq")
    print(f"{rows.height:,} commits, {rows['kind'].is_null().mean():.1%} left without a kind")
    for kind, size in rows["truth"].value_counts(sort=True).rows():
        found = rows.filter(kind=kind)
        right = found.filter(truth=kind).height
        precision, f1 = right / max(found.height, 1), 2 * right / (found.height + size)
        print(f"  {kind:13} {size:5}  P {precision:.2f}  R {right / size:.2f}  F1 {f1:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", choices=["types", "fragments"])
    parser.add_argument("graph", type=Path)
    parser.add_argument("--keep-scopes", action="store_true", help="strike only the type")
    arguments = parser.parse_args()
    kg = KnowledgeGraph.open(arguments.graph)
    commits = kg.table("commits").join(kg.table("messages"), left_on="id", right_on="commit")
    commits = commits.with_columns(title=pl.coalesce(request_title(col("message")), "title"))
    touches = kg.table("touches")
    if arguments.labels == "types":
        typed = col("title").str.extract(TYPE).replace_strict(TYPES, default=None)
        bump = col("title").str.contains(r"^\w+\(deps(?:-dev)?\)")
        commits = commits.with_columns(
            col("title", "message")
            .str.replace_all(TYPE, "$2" if arguments.keep_scopes else "")
            .str.strip_chars(),
            truth=pl.when(bump).then(pl.lit("dependency")).otherwise(typed),
        )
        score(commits, touches)
    else:
        word = col("path").str.extract(FRAGMENT)
        labels = touches.filter(word.is_not_null(), word != "rst", status="A")
        labels = labels.select("seq", truth=word.replace_strict(FRAGMENTS, default="other"))
        labels = labels.unique().filter(col("seq").is_unique())
        commits = commits.join(labels, on="seq", how="left").sort("seq")
        print("With the fragments:")
        score(commits, touches)
        print("Without them:")
        score(commits, touches.filter(word.is_null()))


if __name__ == "__main__":
    main()
