"""The evidence in the structure of the code: imports, calls and declarations."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from ..identifiers import plain
from ..schema import Calls, Declarations, Imports
from ..table import among
from .arrays import distinct, is_in, key, pack, unpack
from .history import Past, Timeline
from .signals import Signals
from .terms import Terms

__all__ = ["Structure", "by_structure", "structure_at_tip"]


@dataclass(frozen=True)
class Structure:
    """Arrays of columns, in which a file is its number and a name is its key."""

    imports: np.ndarray  # a file, and one that it imports
    calls: np.ndarray  # a file, the calling function, the callee's file, the callee
    declared: np.ndarray  # a file, and a name that it declares

    @classmethod
    def of(
        cls, files: pl.Series, imports: pl.DataFrame, calls: pl.DataFrame, declared: pl.DataFrame
    ) -> Self:
        """From frames in which `file` and `target` name a file, and any other column a function.

        `files` has the name of each file by its number, or null if it does not exist.
        """
        known = files.to_frame("name").with_row_index("number").drop_nulls()
        known = known.unique("name", keep="last")
        names, numbers = pl.Enum(known["name"]), np.append(known["number"].cast(pl.Int64), -1)

        def numbered(column: pl.Series) -> np.ndarray:
            if column.name not in ("file", "target"):
                return key(pl.select(plain(pl.lit(column).fill_null(""))).to_series())
            rows = column.cast(names, strict=False).to_physical().cast(pl.Int32)
            return numbers[rows.fill_null(-1).to_numpy()]

        def columns(frame: pl.DataFrame) -> np.ndarray:
            arrays = np.array([numbered(column) for column in frame])
            return arrays[:, (arrays >= 0).all(axis=0)]

        return cls(columns(imports), columns(calls), columns(declared))

    @classmethod
    def empty(cls) -> Self:
        return cls(*(np.empty((columns, 0), dtype=np.int64) for columns in (2, 4, 2)))


def structure_at_tip(history: Timeline, asked: np.ndarray) -> Structure:
    """The structure at the tip, with only the calls from and to the asked files."""
    snapshot, files = history.snapshot, history.files["id"]
    declared = snapshot.table(Declarations, "id", "file", "name")
    own = among("file", files.gather(asked))
    calls = snapshot.table(Calls, "caller", "callee", "file")
    calls = calls.filter(own | among("callee", declared.filter(own)["id"]))
    involved = declared.filter(among("id", pl.concat([calls["caller"], calls["callee"]]).unique()))
    callers = involved.select(caller="id", calling="name")
    callees = involved.select(callee="id", target="file", called="name")
    calls = calls.join(callers, "caller", "left").join(callees, "callee")
    calls = calls.select("file", "calling", "target", "called")
    return Structure.of(files, snapshot.table(Imports), calls, declared.select("file", "name"))


def by_structure(past: Past, structure: Structure, asked: np.ndarray, terms: Terms) -> Signals:
    """How each file depends on the asked files and their edited functions, and they on it."""
    is_asked = np.zeros(len(past.live), dtype=bool)
    is_asked[asked] = True
    return (
        _by_imports(past, structure, is_asked)
        | _by_calls(past, structure, is_asked, terms)
        | _by_declarations(past, structure, terms)
    )


def _by_imports(past: Past, structure: Structure, is_asked: np.ndarray) -> Signals:
    file, target = structure.imports
    importers, imports = past.total(target), past.total(file)
    inward, outward, count = is_asked[target], is_asked[file], max(is_asked.sum(), 1)
    importer, imported = past.total(file[inward]), past.total(target[outward])
    return {
        "importers": importers,
        "imports": imports,
        "importer": importer / count,
        "importer_rare": past.total(file[inward], 1 / importers[target[inward]]),
        "importer_focus": importer / np.maximum(imports, 1),
        "imported": imported / count,
        "imported_rare": imported / np.maximum(importers, 1),
    }


def _by_calls(past: Past, structure: Structure, is_asked: np.ndarray, terms: Terms) -> Signals:
    from_asked, to_asked = is_asked[structure.calls[0]], is_asked[structure.calls[2]]
    file, _, _, callee = structure.calls[:, to_asked & ~from_asked]
    callers = {
        "caller": _spread(past, file, callee),
        "caller_share": past.total(file) / (len(file) + 1),
    }
    for name in ("functions", "signatures", "lines"):
        named = is_in(callee, getattr(terms, name))
        callers[f"caller_of_{name}"] = _spread(past, file[named], callee[named])
    _, caller, target, callee = structure.calls[:, from_asked & ~to_asked]
    by_edited, on_lines = is_in(caller, terms.functions), is_in(callee, terms.lines)
    return callers | {
        "callee_share": past.total(target) / (len(target) + 1),
        "callee_of_functions": past.total(target[by_edited]) / (by_edited.sum() + 1),
        "callee_on_lines": _spread(past, target[on_lines], callee[on_lines]),
    }


def _by_declarations(past: Past, structure: Structure, terms: Terms) -> Signals:
    names = ("gained", "lost", "functions", "message")
    wanted = np.concatenate([getattr(terms, name) for name in names])
    file, keys = structure.declared[:, is_in(structure.declared[1], wanted)]
    signals = {"declares": past.total(structure.declared[0])}
    for name in names:
        named = is_in(keys, getattr(terms, name))
        signals[f"declares_{name}"] = _spread(past, file[named], keys[named])
    return signals


def _spread(past: Past, files: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key has one vote, which the files that are paired with it share."""
    keys, files = unpack(distinct(pack(keys, files)))
    _, which, sharing = np.unique(keys, return_inverse=True, return_counts=True)
    return past.total(files, 1 / sharing[which])
