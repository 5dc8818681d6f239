"""The triples that a snapshot's tables stand for, as data/mapping.toml declares them."""

import io
import tomllib
from collections.abc import Callable, Container, Iterator
from importlib.resources import files
from typing import Any, NamedTuple

import polars as pl

from ..model import Role
from ..schema import TABLES
from ..snapshot import BASE, NS
from ..table import BASE_NAME, among, node_ids

__all__ = ["MAPPING", "Read", "edges", "ntriples", "statements"]

Read = Callable[[str], pl.DataFrame]  # gives a table by its name

MAPPING: dict[str, Any] = tomllib.loads(
    files("commitkg.data").joinpath("mapping.toml").read_text("utf-8")
)

_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_XSD = "http://www.w3.org/2001/XMLSchema#"


def statements(read: Read, tables: Container[str] = TABLES) -> Iterator[pl.DataFrame]:
    """Frames of `s`, `p` and one of `node`, `iri` or `value`: the same frames for any snapshot.

    Only the rules of these `tables` count.
    """
    if "nodes" in tables:
        yield from _classes(read)
    if "roles" in tables:
        yield _trailers(read)
    for rule in MAPPING["rule"]:
        view = _VIEWS.get(rule["table"])
        if (view.table if view else rule["table"]) in tables:
            yield from _by_rule(read, rule)


def edges(read: Read) -> pl.DataFrame:
    """The `source`, `target` and `relation` of each triple that links to a node. Some repeat.

    The relation is the property's name without its prefix. The links of what a rule's `class`
    makes, such as a ck:CoChange, are left out: it only describes another edge.
    """
    frames = []
    for rule in MAPPING["rule"]:
        if "links" in rule and "class" not in rule:
            frames += [frame for frame in _by_rule(read, rule) if "node" in frame.columns]
    frames.append(_trailers(read))
    relation = pl.col("p").str.strip_prefix(NS).str.strip_prefix(BASE + "role#")
    links = [frame.select(source="s", target="node", relation=relation) for frame in frames]
    return pl.concat(links)


def _classes(read: Read) -> Iterator[pl.DataFrame]:
    nodes, classes = read("nodes"), MAPPING["classes"]
    iris = {kind: NS + name for kind, name in classes.items()}
    iri = pl.col("kind").replace_strict(iris, default=NS + "Entity", return_dtype=pl.String)
    yield nodes.select(s="id", p=pl.lit(_TYPE), iri=iri)
    yield nodes.filter(~among("kind", classes)).select(s="id", p=pl.lit(NS + "kind"), value="kind")


def _by_rule(read: Read, rule: dict[str, Any]) -> Iterator[pl.DataFrame]:
    rows = _VIEWS[rule["table"]].rows(read) if rule["table"] in _VIEWS else read(rule["table"])
    rows = rows.filter(pl.sql_expr(rule["where"])) if "where" in rule else rows
    subject = rule.get("subject", "id")
    if "class" in rule:
        yield rows.select(s=subject, p=pl.lit(_TYPE), iri=pl.lit(NS + rule["class"]))
    for place, terms in (("node", rule.get("links", {})), ("value", rule.get("values", {}))):
        for term, column in terms.items():
            predicate = _LABEL if term == "rdfs:label" else NS + term
            frame = rows.select(s=subject, p=pl.lit(predicate), **{place: column})
            yield (frame.explode(place) if frame[place].dtype == pl.List else frame).drop_nulls()


def ntriples(frame: pl.DataFrame) -> bytes:
    """One frame of statements as N-Triples."""
    if "node" in frame.columns:
        thing = [f"<{BASE}", pl.col("node"), ">"]
    elif "iri" in frame.columns:
        thing = ["<", pl.col("iri"), ">"]
    else:
        thing = _literal(pl.col("value"), frame["value"].dtype)
    parts = [f"<{BASE}", pl.col("s"), "> <", pl.col("p"), "> ", *thing, " ."]
    line = pl.concat_str(pl.lit(part) if isinstance(part, str) else part for part in parts)
    frame.select(line).write_csv(data := io.BytesIO(), include_header=False, quote_style="never")
    return data.getvalue()


def _literal(value: pl.Expr, kind: pl.DataType) -> list[str | pl.Expr]:
    if kind == pl.String:
        return [
            '"',
            value.str.replace_many(["\\", '"', "\n", "\r"], ["\\\\", '\\"', "\\n", "\\r"]),
            '"',
        ]
    if kind.is_temporal():
        return [
            '"',
            value.dt.replace_time_zone(None).dt.to_string("%Y-%m-%dT%H:%M:%SZ"),
            f'"^^<{_XSD}dateTime>',
        ]
    return [
        '"',
        value.cast(pl.String),
        f'"^^<{_XSD}{"boolean" if kind == pl.Boolean else "integer"}>',
    ]


def _trailers(read: Read) -> pl.DataFrame:
    """A property for each trailer as it is written, whatever it amounts to."""
    trailers = read("roles").filter(
        among("relation", [Role.CO_AUTHOR, Role.REVIEWER, Role.CREDITED])
    )
    term = node_ids(BASE + "role", pl.col("role")).str.replace("role/", "role#", literal=True)
    return trailers.select(s="commit", p=term, node="person")


def _distinct_roles(read: Read) -> pl.DataFrame:
    """Someone who is named by both Acked-by and Reviewed-by is one reviewer."""
    roles = read("roles").filter(among("relation", [Role.CO_AUTHOR, Role.REVIEWER]))
    return roles.select("commit", "person", "relation").unique(maintain_order=True)


def _pairs(read: Read) -> pl.DataFrame:
    """Each two partners once, whichever of them has the other among its strongest."""
    one, other = pl.min_horizontal("file", "partner"), pl.max_horizontal("file", "partner")
    pairs = read("partners").select("together", one=one, other=other)
    pairs = pairs.unique(maintain_order=True)
    names = read("files").select("id", name=BASE_NAME)
    pairs = pairs.join(names, left_on="one", right_on="id").join(
        names, left_on="other", right_on="id"
    )
    return pairs.select(
        "together",
        id=pl.format(
            "pair/{};{}", *(pl.col(end).str.strip_prefix("file/") for end in ("one", "other"))
        ),
        label=pl.format("{} and {}", "name", "name_right"),
        files=pl.concat_list("one", "other"),
    )


def _flag_events(read: Read) -> pl.DataFrame:
    flags = read("symbols").filter(kind="flag").select("name", symbol="id")
    return (
        read("events")
        .join(flags, on="symbol")
        .with_columns(
            id=pl.format(
                "event/{}/{}/{}", pl.col("commit").str.strip_prefix("commit/"), "action", "symbol"
            ),
            label=pl.format("{} {}", "action", "name"),
        )
    )


class _View(NamedTuple):
    """Rows that a rule can name as if they were a table. They are made mainly from `table`."""

    table: str
    rows: Callable[[Read], pl.DataFrame]


_VIEWS = {
    "distinct_roles": _View("roles", _distinct_roles),
    "pairs": _View("partners", _pairs),
    "flag_events": _View("events", _flag_events),
}
