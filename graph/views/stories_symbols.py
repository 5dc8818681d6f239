"""The story of a flag or an API, under each name that it has had."""

import polars as pl
from polars import col

from ..report import Report, Section
from ..snapshot import Snapshot
from ..table import among
from .presence import Presence, in_refs, refs, trusted_events, version
from .scope import commit_table, label, named
from .sections import commit_list, dated, facts, fates, filled, involving, on_main, pointer, row_of
from .stories_functions import function_story

__all__ = ["symbol_story"]


def symbol_story(snapshot: Snapshot, id: str, name: str) -> Report:
    symbol, family = row_of(snapshot, "symbols", id), _family(snapshot, id)
    events = trusted_events(snapshot).filter(among("symbol", family))
    hearsay = symbol["exists"] is None and set(events["evidence"]) <= {"text"}
    unborn = symbol["kind"] == "api" and (hearsay or not events["alive"].any())
    body = function_story(snapshot, name, id) if unborn else None
    if body and hearsay:
        return body
    usages = snapshot.table("usages").filter(symbol=id).select("file", "relation")
    strays = _strays(snapshot, events, usages.filter(relation="defines")["file"])
    history = _history(snapshot, events)
    main = history.filter(~among("seq", strays))
    main = on_main(main) if on_main(main).height else main
    tips = _in_refs(snapshot, events.sort(~among("seq", strays), "seq", "alive"))
    releases, own = tips.filter(kind="release"), main.filter(symbol=id)
    # What came under another name was added then, unless this name was in use before.
    arrivals = main.filter(action="adds", symbol=id if "adds" in own["action"] else col("symbol"))
    defaults = main.filter("alive")["value"].drop_nulls().rle().struct.field("value")
    spellings = snapshot.table("mentions").filter(col("name") != name, target=id)["name"]
    first = arrivals.row(0, named=True) if arrivals.height else None
    born = f", as {label(snapshot, first['symbol'])}" if first and first["symbol"] != id else ""
    lines = {
        "Status": _status(snapshot, symbol, main),
        "Added": first and (dated(snapshot, first["commit"]) + born, first["commit"]),
        "Defaults": len(defaults) > 1 and " > ".join(defaults),
        "First shipped": _first(snapshot, releases.filter("alive", symbol=id)),
        "This default since": defaults.n_unique() > 1
        and symbol["default"]
        and _first(snapshot, releases.filter("alive", value=symbol["default"])),
        "Formerly": _formerly(snapshot, id, main),
        "Also written": ", ".join(spellings.unique().sort()),
        "Gap": symbol["exists"]
        and symbol["default"] not in (None, *defaults[-1:])
        and events.height
        and "the commit that set today's default was not found, so releases may show an older one",
        "Evidence": set(events["evidence"]) == {"text"} and "messages alone, not the code",
    }
    columns = {
        "name": pl.when(len(family) > 1).then("symbol"),
        "exists": col("alive"),
        "default": pl.when("alive").then("value"),
        "commit": col("commit"),
    }
    runs = _runs(releases).select(first="id", last="last", releases="releases", **columns)
    heads = tips.filter(kind="branch").sort("main", "date", "id", descending=True)
    rows = history.select(
        date="committed",
        commit="commit",
        action="action",
        name=columns["name"],
        default=columns["default"],
        note=pl.when(~col("main"))
        .then(pl.lit("branch only"))
        .when(among("seq", strays))
        .then(pl.lit("separate code"))
        .when(col("state") != "present")
        .then("state"),
        first_in="shipped",
        subject="subject",
    )
    declared = "A default is the declared one: the code that uses it may still overrule it."
    return Report(
        f"{'Flag' if symbol['kind'] == 'flag' else 'API'} {name}",
        facts(lines) + [fact for fact in (body.facts if body else ()) if "First" in fact.name],
        filled(
            Section("History", named(snapshot, rows, "commit", "name", "first_in")),
            Section("Releases", named(snapshot, runs, "first", "last", "name", "commit")),
            Section(
                "Files",
                named(snapshot, usages.sort("relation", "file"), "file"),
                declared if symbol["default"] else "",
            ),
            commit_list(
                snapshot, involving(snapshot, *family, relation="mentions"), "Commits that name it"
            ),
            Section(
                "Branches",
                named(snapshot, heads.select(branch="id", **columns), "branch", "name", "commit"),
            ),
        ),
    )


def _family(snapshot: Snapshot, id: str) -> list[str]:
    """The names that renames join to this one."""
    renames = snapshot.table("symbols").drop_nulls("renamed_to")
    family = {id}
    while True:
        joined = renames.filter(among("id", family) | among("renamed_to", family))
        if (grown := family | {*joined["id"], *joined["renamed_to"]}) == family:
            return sorted(family)
        family = grown


def _strays(snapshot: Snapshot, events: pl.DataFrame, definers: pl.Series) -> list[int]:
    """The commits that added the name to other code, beside the line that leads to today's."""
    starts = events.filter(among("action", ["adds", "renames-to"]))["seq"].unique().sort()
    main = on_main(commit_table(snapshot).filter(among("seq", starts)))["seq"].to_list()
    touches = snapshot.table("touches").filter(among("seq", main), among("file", definers))
    living = set(touches["seq"])
    if not living or living == set(main):
        return []
    held, root = Presence(snapshot, main).held, min(living)
    return [
        seq
        for bit, seq in enumerate(main)
        if not (seq in living or held[root] >> bit & 1 or held[seq] >> main.index(root) & 1)
    ]


def _formerly(snapshot: Snapshot, id: str, events: pl.DataFrame) -> str:
    lines = []
    for old, name in snapshot.table("symbols").filter(renamed_to=id)["id", "name"].rows():
        commits = events.filter(symbol=old)["commit"]
        life = dict.fromkeys(dated(snapshot, commits[at]) for at in (0, -1) if len(commits))
        lines.append(", ".join(filter(None, [name, " to ".join(life)])))
    return "\n".join(lines)


def _history(snapshot: Snapshot, events: pl.DataFrame) -> pl.DataFrame:
    """The events, without those that ports repeat, and with the fate of each one's change."""
    commits = commit_table(snapshot).filter(among("id", events["commit"]))
    changes = fates(snapshot, commits).select("change", "state", "shipped", lead="id")
    rows = events.join(commits.select("seq", "committed", "main", "subject"), on="seq")
    rows = rows.join(changes, on="change").filter(col("main") | col("commit").eq(col("lead")))
    return rows.sort("seq", "alive", "symbol", "action")


def _in_refs(snapshot: Snapshot, events: pl.DataFrame) -> pl.DataFrame:
    """Each release and branch, with the last of the events that it holds."""
    held, tips = in_refs(snapshot).held, refs(snapshot)
    events = events.reverse()
    masks = [held[seq] for seq in events["seq"]]
    last = [
        next((n for n, mask in enumerate(masks) if mask >> bit & 1), None) for bit in tips["bit"]
    ]
    tips = tips.select(
        "id", "name", "kind", "main", "date", "prerelease", index=pl.Series(last, dtype=pl.UInt32)
    )
    return tips.join(events.with_row_index(), on="index", maintain_order="left")


def _runs(releases: pl.DataFrame) -> pl.DataFrame:
    """Consecutive versions in one state. By date, an old line's patches would split a new one."""
    final = releases.filter(col("prerelease") == col("prerelease").min())
    versions = [version(name) for name in final["name"]]
    prefixes = [prefix for prefix, _ in versions]
    order = sorted(range(final.height), key=lambda n: (prefixes.index(prefixes[n]), versions[n]))
    run = pl.struct("symbol", "alive", "value").rle_id().alias("run")
    runs = final[order].group_by(run, maintain_order=True)
    return runs.agg(pl.all().first(), last=col("id").last(), releases=pl.len())


def _first(snapshot: Snapshot, releases: pl.DataFrame) -> tuple[str, str] | None:
    if releases.is_empty():
        return None
    id, commit, value, trial = releases["id", "commit", "value", "prerelease"].row(0)
    default = " (a pre-release)" * bool(trial) + f", default {value}" * bool(value)
    return pointer(snapshot, id, f"{{}}{default}, through {label(snapshot, commit)}")


def _status(snapshot: Snapshot, symbol: dict, events: pl.DataFrame, seen: int = 0) -> str:
    """Whether it exists, or else how it ended, following its renames."""
    default = f", default {symbol['default']}" if symbol["default"] else ""
    own = events.filter(symbol=symbol["id"])
    if symbol["exists"]:
        return f"exists{default}"
    if own.is_empty() or own["alive"][-1]:
        if symbol["exists"] is not None:
            return "not on the main line"
        if set(own["evidence"]) - {"text"}:
            return "unknown: its definition was rewritten in a form that is not recognised"
        return f"named in messages, not seen in code{default}"
    ending = dated(snapshot, own["commit"][-1])
    if own["action"][-1] == "removes" or not symbol["renamed_to"] or seen > events.height:
        return f"removed by {ending}"
    successor = row_of(snapshot, "symbols", symbol["renamed_to"])
    after = _status(snapshot, successor, events, seen + 1)
    return f"renamed {successor['name']} by {ending}; {after}"
