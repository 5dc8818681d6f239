"""A query's result: as Python values, as a data frame, and in the standard formats."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from ..rdf.vocabulary import PREFIXES, shorten
from ..snapshot import BASE, NS, Snapshot
from .errors import QueryError

if TYPE_CHECKING:
    import polars as pl

__all__ = ["RDF_FORMATS", "Iri", "Result", "Row", "to_python", "xml_text"]

_TABLE_FORMATS = {
    "json": ox.QueryResultsFormat.JSON,
    "xml": ox.QueryResultsFormat.XML,
    "csv": ox.QueryResultsFormat.CSV,
    "tsv": ox.QueryResultsFormat.TSV,
}
RDF_FORMATS = {
    "turtle": ox.RdfFormat.TURTLE,
    "ntriples": ox.RdfFormat.N_TRIPLES,
    "jsonld": ox.RdfFormat.JSON_LD,
    "rdfxml": ox.RdfFormat.RDF_XML,
}
_READERS: dict[str, Callable[[str], Any]] = {
    PREFIXES["xsd"] + name: read
    for name, read in {
        "integer": int,
        "decimal": float,
        "double": float,
        "float": float,
        "boolean": lambda text: text in ("true", "1"),
        "dateTime": datetime.fromisoformat,
        "date": date.fromisoformat,
    }.items()
}
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
# A spreadsheet drops the quotes around a TSV literal. Negative numbers have none.
_TSV_FORMULA = re.compile(r'(?:^|(?<=\t))"(?=(?:[^\S\t\n]|\\[tnr])*[=+@-])', re.M)


class Iri(str):
    """An IRI in a result."""

    @property
    def id(self) -> str | None:
        """The node's id, if this names a node of the graph."""
        return (
            self.removeprefix(BASE) if self.startswith(BASE) and not self.startswith(NS) else None
        )

    @property
    def short(self) -> str:
        """Such as `ck:author`, if a usual prefix fits."""
        return shorten(str(self))


class Row(tuple):
    """One solution: `row[0]`, `row["name"]` or `row.name`. An unbound variable is None."""

    _places: dict[str, int]

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._places[key] if isinstance(key, str) else key)

    def __getattribute__(self, name: str) -> Any:
        # Not __getattr__: ?count and ?index must win over the tuple's methods.
        if not name.startswith("_") and name in self._places:
            return self[name]
        return super().__getattribute__(name)

    def keys(self) -> list[str]:
        """The variables, so that `dict(row)` works."""
        return list(self._places)


def to_python(term: Any) -> Any:
    """An RDF term as a plain value. A literal that Python has no type for stays text."""
    if isinstance(term, ox.Literal):
        if read := _READERS.get(term.datatype.value):
            with suppress(ValueError):
                return read(term.value)
        return term.value
    if isinstance(term, ox.NamedNode):
        return Iri(term.value)
    return None if term is None else str(term)


def xml_text(text: str) -> str:
    """The text with U+FFFD for each character that XML 1.0 cannot hold."""
    return _NOT_XML.sub("\ufffd", text)


class Result:
    """The rows of a SELECT, the answer of an ASK, or the triples of a CONSTRUCT or DESCRIBE.

    `form` is select, ask or graph. `cut` says that there were more rows than the limit asked for.
    `query` is the text that was run.
    """

    def __init__(self, form: str, data: bytes, cut: bool, query: str = "") -> None:
        self.form, self.cut, self.query = form, cut, query
        self._data = data  # SPARQL TSV or N-Triples

    @cached_property
    def columns(self) -> list[str]:
        if self.form == "select":
            return re.findall(r"\?(\S+)", self._data[: self._data.index(b"\n")].decode())
        return ["answer"] if self.form == "ask" else ["subject", "predicate", "object"]

    @cached_property
    def rows(self) -> list[Row]:
        places = {name: place for place, name in enumerate(self.columns)}
        if self.form == "ask":
            rows = [Row([bool(self)])]
        else:
            rows = [Row(map(to_python, terms)) for terms in self._solutions()]
        for row in rows:
            row._places = places
        return rows

    def __len__(self) -> int:
        return 1 if self.form == "ask" else self._data.count(b"\n") - (self.form == "select")

    def __bool__(self) -> bool:
        return self._data == b"true" if self.form == "ask" else len(self) > 0

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __getitem__(self, index: Any) -> Any:
        return self.rows[index]

    def __repr__(self) -> str:
        size = f"{len(self)} rows{', cut' if self.cut else ''}: {' '.join(self.columns)}"
        return f"<Result {bool(self) if self.form == 'ask' else size}>"

    def to_polars(self) -> pl.DataFrame:
        """A column for each variable. One that mixes kinds of value becomes text."""
        import polars as pl

        frame = {}
        for name, *values in zip(self.columns, *self.rows, strict=True):
            kinds = set(map(type, values)) - {type(None)}
            if kinds == {int, float}:
                frame[name] = pl.Series(values, dtype=pl.Float64)
            elif len(kinds) == 1 and kinds != {Iri}:
                frame[name] = pl.Series(values, strict=False)
            else:
                frame[name] = pl.Series(
                    [v if v is None else str(v) for v in values], dtype=pl.String
                )
        return pl.DataFrame(frame)

    def labelled(self, snapshot: Snapshot) -> pl.DataFrame:
        """The rows as a report's section has them: nodes by label in `x`, and by id in `x_id`."""
        import polars as pl

        frame, nodes = self.to_polars(), snapshot.table("nodes", "id", "label")
        for name, *values in zip(self.columns, *self.rows, strict=True):
            if not any(isinstance(value, Iri) for value in values):
                continue
            ids = pl.Series([v.id if isinstance(v, Iri) else None for v in values], dtype=pl.String)
            if name.endswith("_id") and name[:-3] in self.columns:
                frame = frame.with_columns(ids.alias(name))
                continue
            short = pl.Series(
                [v.short if isinstance(v, Iri) else None for v in values], dtype=pl.String
            )
            labels = ids.replace_strict(
                nodes["id"], nodes["label"], default=None, return_dtype=pl.String
            )
            frame = frame.with_columns(pl.coalesce(labels, short, frame[name]).alias(name))
            if ids.count() and f"{name}_id" not in self.columns:
                frame = frame.with_columns(ids.alias(f"{name}_id"))
        return frame

    @property
    def formats(self) -> dict[str, str]:
        """The media type of each format that `serialize` takes, the most usual first."""
        formats = (RDF_FORMATS if self.form == "graph" else {}) | _TABLE_FORMATS
        return {name: known.media_type.partition(";")[0] for name, known in formats.items()}

    def serialize(self, format: str = "json", *, exact: bool = False) -> str:
        """The result in a W3C format, holding no terminal escape and no spreadsheet formula.

        With `exact`, CSV and TSV are for a program, and hold each value as it is.
        """
        if format not in self.formats:
            raise QueryError(f"This result has no {format} form. Use {', '.join(self.formats)}.")
        if exact and format in ("csv", "tsv"):
            return self._solutions().serialize(format=_TABLE_FORMATS[format]).decode()
        if format == "csv":
            return _CONTROL.sub("\ufffd", self._csv())
        if format in RDF_FORMATS:
            triples = ox.parse(self._data, ox.RdfFormat.N_TRIPLES)
            data = ox.serialize(triples, format=RDF_FORMATS[format], prefixes=PREFIXES)
        else:
            data = self._solutions().serialize(format=_TABLE_FORMATS[format])
        text = (data or b"").decode()
        if format.endswith("xml"):
            return re.sub("[\r\x7f-\x9f]", lambda found: f"&#{ord(found[0])};", xml_text(text))
        text = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04X}", text)
        return _TSV_FORMULA.sub("\"'", text) if format == "tsv" else text

    def _solutions(self) -> Any:
        data = self._data
        if self.form == "graph":  # subjects and predicates hold no spaces
            rows = re.sub(rb"(?m)^(\S+) (\S+) (.*) \.$", rb"\1\t\2\t\3", data)
            data = b"?subject\t?predicate\t?object\n" + rows
        return ox.parse_query_results(data, ox.QueryResultsFormat.TSV)

    def _csv(self) -> str:
        if self.form == "ask":
            return self._data.decode()
        output = io.StringIO()
        csv.writer(output).writerow(self.columns)
        csv.writer(output).writerows(map(_cell, terms) for terms in self._solutions())
        return output.getvalue()


def _cell(term: Any) -> str:
    if not isinstance(term, ox.Literal | ox.NamedNode):
        return str(term or "")
    risky = _FORMULA.match(term.value) and isinstance(to_python(term), str)
    return "'" + term.value if risky else term.value
