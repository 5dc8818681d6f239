"""Follows each symbol's name through history, whether or not an idiom matched it.

The same word may have meant something else earlier, or elsewhere. So only an unmistakable name is
followed through the whole repository. Any other is followed through the files that define it, and
back into the files from which a commit moved it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import polars as pl
from polars import col

from ....graph.ancestry import Ancestry
from ....graph.table import Id, Table, among
from ...code.words import is_counted_in_diffs
from .constants import SymbolDefinitions
from .moves import copied_words, moved_words
from .words import CodeWords, SymbolWords

__all__ = ["NameEdits", "trace_names"]

_TIP = 2**31  # in place of a commit's seq


class NameEdits(Table):
    """How many occurrences of a symbol's name a commit adds, or deletes if negative."""

    DECLARED = {
        "repository": Id,
        "symbol": Id,
        "seq": pl.Int32,
        "names": pl.Int32,
        "older": pl.Boolean,  # the name may have been there since a commit that was not seen
    }


class _Step(NamedTuple):
    """What a commit does to the name in one file, and how often the file has it afterwards."""

    seq: int
    file: str
    change: str
    gained: int
    held: int
    older: bool


_Run = list[_Step]  # from the commit that brings the name to the one that takes it away, if any


@dataclass
class _Symbol:
    words: list[str]
    anywhere: list[str]  # those that mean it in any file
    ordinary: bool
    files: set[str] = field(default_factory=set)  # all that ever defined it
    # The files, each with a commit or the tip, where the name is known to have meant it.
    anchors: list[tuple[str, int]] = field(default_factory=list)
    shared: bool = False  # its file defines another symbol by the same word


def trace_names(
    defined: SymbolDefinitions,
    words: SymbolWords,
    code: CodeWords,
    ancestry: Ancestry,
    shallow: pl.Series,
) -> NameEdits:
    """`defined` has the commits' definitions and the tip's. `shallow` repositories start late."""
    tracer, rows, cut = _Tracer(code, ancestry), [], set(shallow)
    read = SymbolWords.of(words.filter(among("repository", code.repositories)))
    for (repository, id), symbol in _symbols(defined, read, code).items():
        for seq, names, older in tracer.trace(repository, symbol, shallow=repository in cut):
            rows.append((repository, id, seq, names, older))
    edits = NameEdits.of_rows(rows).group_by("repository", "symbol", "seq")
    return NameEdits.of(edits.agg(col("names").sum(), col("older").any()))


def _telling_words(words: SymbolWords, written: pl.DataFrame) -> pl.DataFrame:
    """Less the forms that the definitions at the tip show to be something else.

    `written` has the words that each symbol's defining files hold today.
    """
    word, key = col("word"), ["symbol", "word"]
    typed = written.filter(col("spelling").is_null().all().over("symbol"), word == col("name"))
    typed = typed.filter(word.str.starts_with("--"))
    rows = words.join(written.select(*key, held=True).unique(), on=key, how="left")
    chance_field = word.str.ends_with(":") & col("held").is_null()
    # An option that is written with its dashes is told from the ordinary word by them.
    is_typed = among("symbol", typed["symbol"])
    chance_string = col("ordinary") & word.str.starts_with('"') & is_typed
    rows = rows.filter(is_counted_in_diffs(word), ~chance_field, ~chance_string)
    return rows.drop("held").with_columns(ordinary=col("ordinary") & ~is_typed)


def _symbols(
    defined: SymbolDefinitions, words: SymbolWords, code: CodeWords
) -> dict[tuple[str, str], _Symbol]:
    key, at_tip = ["repository", "symbol"], col("seq") < 0
    today = defined.filter(at_tip).select("symbol", "file", "name", "spelling").unique()
    written = words.join(today, on="symbol").join(code.tip, on=["repository", "file", "word"])
    telling = _telling_words(words, written)
    written = written.join(telling, on=["symbol", "word"], how="semi")
    listed = telling.group_by(key).agg(
        "word", anywhere=col("word").filter("anywhere"), ordinary=col("ordinary").all()
    )
    symbols = {row[:2]: _Symbol(*row[2:]) for row in listed.sort(key).rows()}
    shared = set(written.filter(col("name").n_unique().over("file", "word") > 1)["symbol"])

    count = col("count") * col("direct")
    files = defined.group_by(*key, "file").agg(
        today=at_tip.any(),
        seen=count.filter(~at_tip).sum() > 0,
        rewrites=col("seq").filter(~at_tip, count > 0, "restyled").unique(),
    )
    for repository, id, file, is_today, seen, rewrites in files.sort("file").rows():
        if symbol := symbols.get((repository, id)):
            symbol.files.add(file)
            symbol.shared = id in shared
            if not symbol.ordinary or (is_today and not seen):
                symbol.anchors.append((file, _TIP))
            else:  # follow an ordinary word only where its definition was rewritten
                symbol.anchors += [(file, seq) for seq in sorted(rewrites, reverse=True)]
    return symbols


class _Tracer:
    """The edits to words, indexed for following one name after another."""

    def __init__(self, code: CodeWords, ancestry: Ancestry) -> None:
        self._reaches = ancestry.test_for(code.edits.filter("main")["seq"])
        self._edits: dict[tuple[str, str], list[tuple]] = defaultdict(list)
        self._holders: dict[tuple[str, str], set[str]] = defaultdict(set)
        for repository, seq, change, main, file, word, count in code.edits.rows():
            self._edits[file, word].append((seq, change, main, count))
            self._holders[repository, word].add(file)
        self._today = {row[:2]: row[2] for row in code.tip["file", "word", "count"].rows()}
        moves = pl.concat([copied_words(code), moved_words(code.edits)]).drop("was")
        self._sources = {row[:3]: row[3] for row in moves.rows()}

    def trace(
        self, repository: str, symbol: _Symbol, *, shallow: bool
    ) -> Iterator[tuple[int, int, bool]]:
        """Each commit's `seq`, with `names` and `older` as in NameEdits."""
        steps = self._through_lineage(symbol, shallow=shallow)
        if symbol.shared and not _came_at_once(steps):
            return
        traced = {step.file for step in steps}
        holders = {file for word in symbol.anywhere for file in self._holders[repository, word]}
        words = dict.fromkeys(sorted(holders - symbol.files - traced), symbol.anywhere)
        # Histories that were joined later may each have the name, which only one of them defines.
        elsewhere = [
            step
            for file in words
            for run in _runs(self._steps(file, symbol.anywhere, shallow=shallow))
            if steps and self._in_line(run[0].seq, steps[0].seq)
            for step in run
        ]
        steps = _joined_to(steps, elsewhere, traced)
        yield from ((step.seq, step.gained, step.older) for step in steps)

        # Ports to other branches count as they stand.
        first = min(steps, default=None)
        files = (
            {step.file for step in steps} if symbol.ordinary else {*symbol.files, *traced, *words}
        )
        for file in files:
            for seq, change, count in self._net(file, words.get(file, symbol.words), main=False):
                if not first or not symbol.ordinary or seq > first.seq or change == first.change:
                    yield seq, count, False

    def _in_line(self, one: int, other: int) -> bool:
        return self._reaches(max(one, other), min(one, other))

    def _through_lineage(self, symbol: _Symbol, *, shallow: bool) -> list[_Step]:
        """The steps in the defining files, and in the files that the name moved from."""
        steps: list[_Step] = []
        anchors, seen = symbol.anchors[::-1], set()
        while anchors:
            file, until = anchors.pop()
            runs = _runs(self._steps(file, symbol.words, shallow=shallow))
            runs = [run for run in runs if run[0].seq <= until]
            if symbol.ordinary:
                runs = [run for run in runs[-1:] if run[-1].held or run[-1].seq >= until]
            for run in runs:
                if (start := run[0])[:2] in seen:
                    continue
                seen.add(start[:2])
                # Elsewhere, what a file keeps of the name after it has moved is something else.
                whole = file in symbol.files and not symbol.ordinary
                steps += run if whole else _ended(run, until)
                sources = (self._sources.get((start.seq, file, word)) for word in symbol.words)
                anchors[:0] = [(source, start.seq) for source in sources if source]
        return sorted(steps)

    def _steps(self, file: str, words: list[str], *, shallow: bool) -> list[_Step]:
        """The main line's edits to one file, corrected by what the tip has.

        Edits inside merges are not seen, and a change that was merged twice is seen twice.
        """
        edits = self._net(file, words, main=True)
        today = sum(self._today.get((file, word), 0) for word in words)
        unseen = today > sum(count for (_, count), _ in groupby(edit[1:] for edit in edits))
        steps: list[_Step] = []
        held, previous = 0, None
        for seq, change, count in edits:
            if (change, count) == previous:  # the same change again, which counts once
                steps.append(steps[-1]._replace(seq=seq))
                continue
            previous = change, count
            after = max(held + count, 1 if unseen and today and held else 0)
            if seq == edits[-1][0] and count < 0 and not today:
                after = 0
            older = (not steps and (count < 0 or unseen)) or (shallow and unseen)
            steps.append(_Step(seq, file, change, after - held, after, older))
            held = after
        return steps

    def _net(self, file: str, words: list[str], *, main: bool) -> list[tuple[int, str, int]]:
        """The `seq`, change and net count of each commit, on the main line or off it."""
        net = Counter[tuple[int, str]]()
        for word in words:
            for seq, change, on_main, count in self._edits.get((file, word), ()):
                if on_main == main:
                    net[seq, change] += count
        return sorted((*commit, count) for commit, count in net.items() if count)


def _runs(steps: list[_Step]) -> list[_Run]:
    runs: list[_Run] = []
    for step in steps:
        if not runs or (step.gained > 0 and not runs[-1][-1].held):
            runs.append([])
        runs[-1].append(step)
    return runs


def _ended(run: _Run, until: int) -> _Run:
    """A run that is taken to end with the commit `until`."""
    run = [step for step in run if step.seq <= until]
    last = run[-1]
    if until == _TIP or not last.held:
        return run
    return [*run, _Step(until, last.file, last.change, -last.held, 0, older=False)]


def _came_at_once(steps: list[_Step]) -> bool:
    """Whether only the first commit adds the name. A later one may add another symbol so named."""
    net = [sum(step.gained for step in own) for _, own in groupby(steps, lambda step: step.seq)]
    return all(gained <= 0 for gained in net[1:])


def _joined_to(steps: list[_Step], elsewhere: list[_Step], traced: set[str]) -> list[_Step]:
    """With the steps in other files, for as long as they kept the name alive without a break."""
    kept: list[_Step] = []
    run: list[_Step] = []
    holders: set[str] = set()
    for _, own in groupby(sorted(steps + elsewhere), lambda step: step.seq):
        for step in own:
            run.append(step)
            holders = holders | {step.file} if step.held else holders - {step.file}
        if not holders:
            kept += run if any(step.file in traced for step in run) else []
            run = []
    return kept + (run if any(step.file in traced for step in run) else [])
