"""Imports and calls against a language's own tools.

    python benchmarks/structure.py LANGUAGE WORK_TREE [ARGUMENT...] [--errors N] [--compiled]

LANGUAGE names a module of benchmarks/truths/, which is given the further arguments. A call is a
calling file with a function, which is known by its file and bare name. Calls within one file are
easy, and are left out.
"""

import argparse
import importlib
import subprocess
import time
from pathlib import Path

import polars as pl
from truths import Truth

from commitkg.ingest.code.readers import reader_of, resolve
from commitkg.ingest.code.structure.outline import Form
from commitkg.ingest.code.structure.parse import UnreadableError, parse
from commitkg.ingest.code.structure.tree import READERS, calls


def found(root: Path, compiled: dict[str, bytes]) -> Truth:
    """What commitkg finds in the tracked files, or in what was `compiled` of them."""
    listed = subprocess.check_output(["git", "-C", root, "ls-files", "-z"], text=True)
    paths = pl.DataFrame({"path": listed.split("\0")})
    outlines = []
    for path, reader in paths.with_columns(reader=reader_of(pl.col("path"))).drop_nulls().rows():
        try:
            source = compiled.get(path) or (root / path).read_bytes()
            outlines.append(("", path, parse(READERS[reader], source).outline))
        except (UnreadableError, OSError):
            continue
    ours = Truth({path for _, path, _ in outlines}, set(), set())
    for resolver in resolve(outlines):
        ours.imports |= {(f.path, to.path) for f in resolver.files for to in resolver.imports(f)}
        ours.calls |= {
            (edge.file.path, edge.callee.file.path, edge.callee.name)
            for edge in calls(resolver)
            if edge.callee.form == Form.FUNCTION
        }
    return ours


def judged(edges: set, truth: Truth, tracked: set[str]) -> set:
    edges = {edge for edge in edges if edge[0] in truth.files and edge[0] != edge[1]}
    edges = {edge for edge in edges if edge[0] in tracked and edge[1] in tracked}
    if truth.callees is None:
        return edges
    return {edge for edge in edges if len(edge) == 2 or edge[1:] in truth.callees}


def report(title: str, ours: set, right: set, errors: int) -> None:
    both = len(ours & right)
    precision, recall = both / max(len(ours), 1), both / max(len(right), 1)
    f1 = 2 * both / max(len(ours) + len(right), 1)
    print(
        f"{title}: {len(right):,} true, precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}"
    )
    for word, edges in (("extra", sorted(ours - right)), ("missed", sorted(right - ours))):
        if errors:
            for edge in edges[:: max(len(edges) // errors, 1)][:errors]:
                print(f"  {word}", *edge)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("root", type=Path)
    parser.add_argument("arguments", nargs="*")
    parser.add_argument("--errors", type=int, default=0, help="show so many of each sort")
    parser.add_argument("--compiled", action="store_true", help="only the `#if` branches built")
    options = parser.parse_args()
    root = options.root.resolve()
    truth = importlib.import_module(f"truths.{options.language}").truth(root, *options.arguments)
    start = time.process_time()
    ours = found(root, truth.compiled if options.compiled else {})
    print(f"{root.name}: {len(ours.files):,} files in {time.process_time() - start:.1f} CPU s")
    for title, *sides in (
        ("imports", ours.imports, truth.imports),
        ("calls", ours.calls, truth.calls),
    ):
        one, other = (judged(edges, truth, ours.files) for edges in sides)
        report(title, one, other, options.errors)


if __name__ == "__main__":
    main()
