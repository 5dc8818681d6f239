"""The process that runs queries, since Oxigraph can be stopped only by ending its process.

It is run as a script and imports nothing of commitkg, so that it starts quickly. Requests and
replies are pickles on standard input and output, and the first that it writes is its process id.
"""

import io
import os
import pickle
import queue
import re
import sys
import threading
from functools import cache
from operator import itemgetter

import pyoxigraph as ox


class _Lines:
    """Collects a result that has one row on each line, and stops it past a number of lines."""

    def __init__(self, limit: float) -> None:
        self.chunks: list[bytes] = []
        self.room = limit
        self.cut = False

    def write(self, chunk: bytes) -> int:
        if self.cut or chunk.count(b"\n") > self.room:
            if not self.cut:
                self.chunks.append(b"\n".join(chunk.split(b"\n")[: int(self.room)] + [b""]))
            self.cut = True
            raise OSError("enough rows")
        self.room -= chunk.count(b"\n")
        self.chunks.append(chunk)
        return len(chunk)

    def flush(self) -> None:
        pass


@cache
def _store(path: str | None) -> ox.Store:
    return ox.Store.read_only(path) if path else ox.Store()


def _answer(path: str | None, text: str, prefixes: dict[str, str], limit: float) -> tuple:
    """The query's form, its result as SPARQL TSV or N-Triples, and whether that was cut."""
    answer = _store(path).query(text, prefixes=prefixes)
    if isinstance(answer, ox.QueryBoolean):
        return "ask", b"true" if answer else b"false", False
    table = isinstance(answer, ox.QuerySolutions)
    lines = _Lines(limit + table)  # a table has a header
    try:
        answer.serialize(lines, ox.QueryResultsFormat.TSV if table else ox.RdfFormat.N_TRIPLES)  # type: ignore
    except OSError:
        if not lines.cut:
            raise
    data = b"".join(lines.chunks)
    data = data[: data.rfind(b"\n") + 1]
    return (
        ("select", _in_written_order(data, text), lines.cut)
        if table
        else ("graph", data, lines.cut)
    )


def _in_written_order(table: bytes, text: str) -> bytes:
    """Oxigraph sorts the columns of `SELECT *` by name, so `?s ?p ?o` would unpack wrongly."""
    text = re.sub(r"(?m)^[ \t]*#.*", "", text)
    select = re.search(r"(?i)\bselect\s*(?:distinct|reduced)?\s*(\*?)", text)
    if not select or not select[1]:
        return table
    written = {name: n for n, name in enumerate(dict.fromkeys(re.findall(r"[?$](\w+)", text)))}
    names = table[: table.index(b"\n")].decode().split("\t")
    order = sorted(range(len(names)), key=lambda n: written.get(names[n][1:], 0))
    if order == sorted(order):
        return table
    pick = itemgetter(*order)
    return b"".join(b"\t".join(pick(row[:-1].split(b"\t"))) + b"\n" for row in io.BytesIO(table))


def _serve(requests: queue.SimpleQueue) -> None:
    try:
        while True:
            try:
                reply = _answer(*requests.get())
            except Exception as error:
                reply = OSError(str(error)) if str(error).startswith("Corruption") else error
            pickle.dump(reply, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            del reply
    finally:
        os._exit(1)


def _main() -> None:
    pickle.dump(os.getpid(), sys.stdout.buffer)
    sys.stdout.buffer.flush()
    requests = queue.SimpleQueue()
    threading.stack_size(64 << 20)  # Oxigraph parses and plans by recursion
    threading.Thread(target=_serve, args=[requests]).start()
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)  # the input closes when the parent ends, even in the middle of a query


if __name__ == "__main__":
    _main()
