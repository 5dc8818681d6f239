"""The fixes that a branch lacks, sorted into those that it needs and those that it does not."""

from collections import defaultdict
from enum import StrEnum

import polars as pl
from polars import col

from ...model import CommitKind, Relation
from ...presence import Presence
from ...report import Section
from ...schema import Commits, Corrections, Guesses, Hunks, Links, Parents
from ...snapshot import Snapshot
from ...table import Id, among
from ..subjects.exposure import Cause, Exposure, Flaw, blaming_reverts, verdicts_at
from ..wording import named

__all__ = ["NEEDS", "GapFixes", "Need", "gap_facts", "gap_fixes", "gap_sections"]


class Need(StrEnum):
    """Whether a release or a branch needs a fix."""

    NEEDED = "needed"
    UNAFFECTED = "unaffected"
    PRESENT = "present"
    UNKNOWN = "unknown"


NEEDS = {
    Exposure.AFFECTED: Need.NEEDED,
    Exposure.FIXED: Need.PRESENT,
    Exposure.NEVER_AFFECTED: Need.UNAFFECTED,
    Exposure.UNKNOWN: Need.UNKNOWN,
}


class GapFixes(Commits):
    """One commit for each fix that a branch lacks."""

    DECLARED = {
        "need": Need,
        "probability": pl.Float64,  # that the branch holds an origin of the bug
        "origin": Id,  # the one that is stated or more likely than not, if any
        "stated": pl.Boolean,
    }


def gap_fixes(snapshot: Snapshot, presence: Presence, bit: int, missing: pl.DataFrame) -> GapFixes:
    """The fixes among the commits that one of `presence`'s tips is `missing`.

    They are those of that kind, and those that blame or revert a commit.
    """
    blames = _blames(snapshot, missing["change"])
    is_fix = col("kind").eq_missing(CommitKind.FIX) | among("change", blames["change"])
    fixes = missing.filter(is_fix).unique("change", keep="first", maintain_order=True)
    causes: dict[str, dict[str | None, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    for change, blamed, seq, share in blames["change", "blamed", "seq", "probability"].rows():
        # Nothing is known of a blamed commit that the graph lacks.
        causes[change][blamed] |= {} if seq is None else {seq: share}
    parents = snapshot.table(Parents).filter(among("seq", fixes["seq"])).unique("seq", keep="first")
    base = dict(parents["seq", "parent_seq"].rows())

    def flaw(seq: int, change: str) -> Flaw:
        known: list[Cause] = list(causes[change].values())
        return Flaw([seq], known, base.get(seq))

    found = verdicts_at(snapshot, presence, bit, [flaw(*r) for r in fixes["seq", "change"].rows()])
    likely = blames.filter(col("stated") | (col("probability") > 0.5))
    likely = likely.unique("change", keep="first").select("change", "origin", "stated")
    rows = fixes.with_columns(
        need=pl.Series([str(NEEDS[verdict.state]) for verdict in found], dtype=pl.String),
        probability=pl.Series([verdict.probability for verdict in found], dtype=pl.Float64),
    )
    return GapFixes.of(rows.join(likely, on="change", how="left", maintain_order="left"))


def _blames(snapshot: Snapshot, changes: pl.Series) -> pl.DataFrame:
    """Each `origin` of these changes' bugs with its `seq`, the likeliest first.

    Those with the same `blamed` are alternatives. Guesses count only where nothing is stated.
    """
    commits = snapshot.table(Commits)
    members = commits.filter(among("change", changes)).select("change", fix="id", fix_seq="seq")
    links = snapshot.table(Links)
    absent = links.filter(~among("target", commits["id"]), relation=Relation.FIXES)
    # A branch that takes out its port says nothing against the main line's original.
    on_main = among("change", commits.filter("main")["change"])
    on_branch = commits.filter(~col("main"))
    ports, own = on_branch.filter(on_main)["id"], on_branch.filter(~on_main)["id"]
    undone = blaming_reverts(links).remove(among("target", ports), among("commit", own))
    whole = pl.concat([undone, absent]).select(fix="commit", origin="target")
    whole = whole.with_columns(blamed="origin", probability=1.0)
    stated = pl.concat([snapshot.table(Corrections).filter("stated"), whole], how="diagonal")
    stated = stated.join(members, on="fix").with_columns(stated=True)
    guesses = snapshot.table(Guesses).join(members, on="fix_seq")
    guesses = guesses.filter(~among("change", stated["change"]))
    guesses = guesses.filter(col("fix_seq") == col("fix_seq").min().over("change"))
    guesses = guesses.with_columns(origin=commits["id"].gather(guesses["origin_seq"]), stated=False)
    rows = pl.concat([stated, guesses], how="diagonal")
    rows = rows.join(commits.select("seq", origin="id"), on="origin", how="left")
    return rows.sort("probability", "origin", descending=True)


def gap_facts(snapshot: Snapshot, fixes: GapFixes | None, old: str) -> dict[str, object]:
    if fixes is None or fixes.is_empty():
        return {}
    needed, unaffected, unknown = (
        fixes.filter(need=need).height for need in (Need.NEEDED, Need.UNAFFECTED, Need.UNKNOWN)
    )
    text = f"{needed:,} needed, {unaffected:,} for bugs that {old} never had, {unknown:,} unknown"
    if unknown and snapshot.table(Hunks).is_empty():
        text += ". The graph has no diffs, so only the origins that authors state are known"
    return {"Fixes": text}


def gap_sections(snapshot: Snapshot, fixes: GapFixes | None, old: str) -> list[Section]:
    if fixes is None:
        return []
    evidence = (
        pl.when("stated").then(pl.lit("stated"))
        .when(~col("stated")).then(pl.lit("a guess"))
        .when(need=Need.NEEDED).then(pl.lit("it has the code that is fixed"))
    )  # fmt: skip
    rows = fixes.sort(~col("stated").fill_null(False), "seq").select(
        "need", commit="id", date="committed", origin="origin", evidence=evidence, subject="subject"
    )
    rows = named(snapshot, rows, "commit", "origin")

    def section(need: Need, title: str, note: str) -> Section:
        return Section(title, rows.filter(need=need).drop("need"), note, f"{need}_fixes")

    return [
        section(Need.NEEDED, f"Fixes that {old} needs", "`commitkg backport` plans each one."),
        section(Need.UNKNOWN, f"Fixes that {old} may need", "`commitkg backport` looks closer."),
        section(
            Need.UNAFFECTED,
            f"Fixes for bugs that {old} never had",
            "If you pick one of these origins, its fix is needed too.",
        ),
    ]
