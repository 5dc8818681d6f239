"""The structure of some files that are given as texts, with no repository."""

from textwrap import dedent

import polars as pl

from commitkg.ingest.code.readers import reader_of, resolve
from commitkg.ingest.code.structure.parse import parse
from commitkg.ingest.code.structure.tree import READERS, calls, public_names


class Structure:
    """A path may start with `repository:`. Callers are labels, or paths for top-level code."""

    def __init__(self, files):
        outlines = []
        for name, source in files.items():
            repository, _, path = name.rpartition(":")
            reader = READERS[pl.select(reader_of(pl.lit(path))).item()]
            outline = parse(reader, dedent(source).encode()).outline
            outlines.append((repository, path, type(outline).from_json(outline.to_json())))
        self.symbols, self.imports, self.calls, self.public = {}, set(), set(), set()
        self.called_files, self.overrides = set(), set()
        for resolver in resolve(outlines):
            label = resolver.label
            for file in resolver.files:
                self.symbols |= {label(symbol): symbol for symbol in resolver.declared(file)}
                self.imports |= {(file.path, other.path) for other in resolver.imports(file)}
                for symbol in resolver.declared(file):
                    self.overrides |= {
                        (label(symbol), label(o)) for o in resolver.overridden(symbol)
                    }
            for edge in calls(resolver):
                caller = label(edge.caller) if edge.caller else edge.file.path
                self.calls.add((caller, label(edge.callee)))
                self.called_files.add((edge.file.path, edge.callee.file.path))
            self.public |= {name for names in public_names(resolver).values() for name in names}

    def callees(self, caller):
        return {callee for one, callee in self.calls if one == caller}
