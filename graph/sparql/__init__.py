"""Read-only SPARQL over a snapshot, within a time and a memory limit."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from threading import Event

from ..errors import DamagedSnapshotError
from ..rdf.vocabulary import PREFIXES
from ..snapshot import Snapshot
from . import guard, pool, saved
from .errors import LimitError, QueryError
from .parameters import fill
from .results import Iri, Result, Row

__all__ = [
    "MEMORY", "TIMEOUT", "Iri", "LimitError", "QueryError", "Result", "Row", "prepare", "query",
]  # fmt: skip

TIMEOUT = 30.0
MEMORY = 1 << 30

_NAME = re.compile(r"\s*[\w-]+\s*")


def prepare(snapshot: Snapshot, query: str, *, params: Mapping[str, object] | None = None) -> str:
    """The text that `query` runs: a saved query's or the given one, with its parameters filled."""
    named = saved.saved_queries().get(query.strip()) if _NAME.fullmatch(query) else None
    absent = dict.fromkeys(parameter.name for parameter in named.parameters) if named else {}
    return guard.clean(fill(snapshot, _text(query), {**absent, **(params or {})}))


def query(
    snapshot: Snapshot,
    query: str,
    *,
    params: Mapping[str, object] | None = None,
    limit: int | None = None,
    timeout: float = TIMEOUT,
    memory: int = MEMORY,
    cancel: Event | None = None,
) -> Result:
    """Run SPARQL text or a saved query, keeping at most `limit` rows.

    The query is ended after `timeout` seconds, once its process holds `memory` bytes, or when
    another thread sets `cancel`.
    """
    limits = pool.Limits(timeout, memory, cancel or Event())

    def run(path: str | None, text: str, rows: float) -> Result:
        reply = pool.run(snapshot, (path, text, PREFIXES, rows), limits)
        if isinstance(reply, OSError):
            raise DamagedSnapshotError(snapshot.graph, reply)
        if isinstance(reply, Exception):
            raise reply
        return Result(*reply, query=text)

    def parse(text: str) -> None:
        with suppress(RuntimeError):  # it parsed; the real run reports the rest
            run(None, text, 0)

    text = prepare(snapshot, query, params=params)
    try:
        if guard.mentions_service(text):
            guard.check(text, PREFIXES, parse)
        return run(str(snapshot.rdf_path), text, math.inf if limit is None else max(limit, 0))
    except LimitError:
        raise
    except (SyntaxError, QueryError) as error:
        guard.check(_text(query), PREFIXES, parse)  # gives the position in the user's own text
        raise QueryError(f"The query cannot take its parameters there. {error}") from None
    except (RuntimeError, ValueError) as error:
        raise QueryError(f"The query failed: {error}. Correct it and try again.") from None


def _text(query: str) -> str:
    return saved.saved_query(query.strip()).text if _NAME.fullmatch(query) else guard.clean(query)
