"""The clues that need the text of a fixed file and of its earlier versions."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from rapidfuzz import fuzz, process

from ..lines.blame import Blame, Rewrite
from ..lines.replay import UNKNOWN, version_of
from ..lines.tracing import Deed, Stop, Tracer
from ..lines.versions import Range
from ..lines.words import is_code, letters, names_in, squeezed, stems
from .blocks import find_body, find_openers
from .clues import REACH, Clue, Sign, distances
from .fix import FixedFile

__all__ = ["FileReading"]

TRACED_LINES = 8  # of those that a hunk deletes, how many are followed back
TRACED_AROUND = 3  # and of those on each side of it
AKIN = 3  # and of those in its function that share names with it
ASIDE = 0.2  # the weight of a hunk that adds lines outside any function
DEPTH = 6  # commits in the history of one line
LATEST_VERSIONS = 6  # of the file, whose deleted lines are read
HUNKS = 12  # whose surroundings are read
COMMON_NAME = 25  # a name on more lines of a file than this says nothing
RESTORED = 80  # how alike, in percent, a line of the fix must be to one that was deleted

_WORD = re.compile(r"\w")


class FileReading:
    """The clues in one file."""

    def __init__(self, tracer: Tracer, blame: Blame, file: FixedFile, subject: str) -> None:
        self.tracer, self.blame, self.file, self.subject = tracer, blame, file, subject
        self.text = tracer.text(file.before)
        self.near = distances(file.ranges, len(self.text), REACH)
        self.added = [line for lines in file.added for line in lines if is_code(line)]
        self.deleted = [self.text[n - 1] for n, distance in self.near.items() if not distance]
        self._kept = {squeezed(line) for lines in file.added for line in lines}
        self._histories: dict[int, list[Stop]] = {}
        self.added_names = names_in("\n".join(self.added))
        self.deleted_names = names_in("\n".join(filter(is_code, self.deleted)))

    def clues(self) -> Iterator[Clue]:
        for hunk, added in islice(zip(self.file.ranges, self.file.added, strict=True), HUNKS):
            openers = find_openers(self.text, hunk, added)
            yield from self._hunk(hunk, in_block=bool(openers))
            yield from self._surroundings(hunk)
            yield from self._function(hunk, added, openers)
        yield from self._names()
        yield from self._subject()
        yield from self._deletions()
        yield from self._file()

    def reformattings(self) -> set[int]:
        """The versions met by `clues` that change only the layout of the file, so bring no bug.

        There are none if the fix changes only the layout too, as indentation may be its bug.
        """
        if _same_but_for_layout(
            self.deleted, [line for lines in self.file.added for line in lines]
        ):
            return set()
        stops = (stop for history in self._histories.values() for stop in history)
        met = {stop.version.number for stop in stops if stop.deed == Deed.REFORMATTED}
        versions, text = self.blame.versions, self.tracer.text
        return {
            number
            for number in met
            if _same_but_for_layout(text(versions.before(versions[number])), text(versions[number]))
        }

    def _history(self, line: int) -> list[Stop]:
        if line not in self._histories:
            stops = self.tracer.history(self.blame.mark(line), self.text[line - 1])
            self._histories[line] = list(islice(stops, DEPTH))
        return self._histories[line]

    def _makers(self, line: int, made: Sign, began: Sign, weight: float) -> Iterator[Clue]:
        """The last and the first commit to change what a line says."""
        if edits := [stop for stop in self._history(line) if stop.deed.matters]:
            yield Clue(edits[0].version.number, made, weight, line)
            yield Clue(edits[-1].version.number, began, weight, line)

    def _others(self, line: int, edited: Sign, weight: float) -> Iterator[Clue]:
        """The commits that edited a line, or only moved or reformatted it."""
        for stop in self._history(line):
            if stop.deed != Deed.WROTE:
                sign = edited if stop.deed.matters else Sign.PASSED
                yield Clue(stop.version.number, sign, weight, line)

    def _hunk(self, hunk: Range, *, in_block: bool) -> Iterator[Clue]:
        """Who made the lines that a hunk changes or, if it only adds, those on each side."""
        end = min(hunk.old_start + hunk.deleted, len(self.text) + 1)
        deleted = [line for line in range(hunk.old_start, end) if self._counts(line)]
        changed = [line for line in deleted if squeezed(self.text[line - 1]) not in self._kept]
        for line in _spread(changed):
            weight = len(changed) / len(_spread(changed))
            yield from self._makers(line, Sign.MADE_CHANGED, Sign.BEGAN_CHANGED, weight)
            yield from self._others(line, Sign.EDITED_CHANGED, weight)
            if edits := [stop for stop in self._history(line) if stop.deed.matters]:
                bringer = self._bringer(line, edits).version.number
                yield Clue(bringer, Sign.BROUGHT_WORDS, weight, line)
                yield Clue(bringer, Sign.BROUGHT_HUNK, weight / len(changed), line)
        shifted = _spread([line for line in deleted if line not in changed])
        for line in shifted:
            yield from self._makers(line, Sign.MADE_SHIFTED, Sign.BEGAN_NEAR, 1 / len(shifted))
        above, below = self._code_around(hunk)
        core = _spread(changed) or shifted or above[:1] + below[:1]
        # A hunk that adds a function, an import or a comment says little about its neighbours.
        weight = 1 if deleted or (in_block and self.added) else ASIDE
        for line in core:
            yield from self._makers(line, Sign.MADE_HUNK, Sign.BEGAN_HUNK, weight / len(core))

    def _surroundings(self, hunk: Range) -> Iterator[Clue]:
        for side, lines in zip(
            (Sign.MADE_ABOVE, Sign.MADE_BELOW), self._code_around(hunk), strict=True
        ):
            for rank, line in enumerate(lines, 1):
                made = side if rank == 1 else Sign.MADE_NEAR
                yield from self._makers(line, made, Sign.BEGAN_NEAR, 1 / rank)
                yield from self._others(line, Sign.EDITED_NEAR, 1 / rank)

    def _code_around(self, hunk: Range) -> tuple[list[int], list[int]]:
        """The nearest lines of code above a hunk, and below it."""
        end = hunk.old_start + hunk.deleted
        above, below = (
            [line for line in lines if self.near.get(line) and self._counts(line)][:TRACED_AROUND]
            for lines in (
                range(hunk.old_start - 1, hunk.old_start - REACH, -1),
                range(end, end + REACH),
            )
        )
        return above, below

    def _counts(self, line: int) -> bool:
        """Whether a line is worth following: code is, and prose if the fix changes no code."""
        text = self.text[line - 1]
        return is_code(text) if self.added_names or self.deleted_names else letters(text) > 0

    def _bringer(self, line: int, edits: list[Stop]) -> Stop:
        """The oldest edit since which a line has held the very words that the fix changes in it."""
        old = _tokens(self.text[line - 1])
        alike = process.extractOne(
            self.text[line - 1], self.added, scorer=fuzz.ratio, score_cutoff=50
        )
        faulty = old - _tokens(alike[0]) if alike else old
        missing = _tokens(alike[0]) - old if alike else set()
        found = edits[0]
        for stop in edits[1:]:
            tokens = _tokens(stop.text)
            if not faulty <= tokens or (missing and missing <= tokens):
                break
            found = stop
        return found

    def _function(self, hunk: Range, added: Sequence[str], openers: list[int]) -> Iterator[Clue]:
        """Who wrote the blocks around a hunk, and the lines in them that are most akin to it."""
        for rank, line in enumerate(openers, 1):
            if (mark := self.blame.mark(line)) != UNKNOWN:
                yield Clue(version_of(mark), Sign.TOUCHED_OPENER, 1 / rank, line)
        if not openers:
            return
        body = find_body(self.text, openers[-1], hunk)
        for stop in self._history(openers[-1])[-1:]:
            yield Clue(stop.version.number, Sign.BEGAN_FUNCTION, 1, openers[-1])
        for line in body:
            if (mark := self.blame.mark(line)) != UNKNOWN:
                yield Clue(version_of(mark), Sign.TOUCHED_FUNCTION, 1 / len(body), line)

        own = [*added, *self.text[hunk.old_start - 1 :][: hunk.deleted]]
        wanted = names_in("\n".join(filter(is_code, own)))
        shared = {n: wanted & names_in(self.text[n - 1]) for n in body if self.near.get(n) != 0}
        uses = Counter(name for names in shared.values() for name in names)
        kinship = {n: math.fsum(1 / uses[name] for name in names) for n, names in shared.items()}
        for line in sorted(kinship, key=lambda n: (-kinship[n], abs(n - hunk.old_start)))[:AKIN]:
            if kinship[line]:
                yield from self._makers(line, Sign.MADE_AKIN, Sign.BEGAN_AKIN, kinship[line])

    def _names(self) -> Iterator[Clue]:
        """Who wrote the file's other lines with the names in the fix's lines or subject."""
        changed = self.added_names ^ self.deleted_names
        in_subject = {name for name in names_in(self.subject) if len(name) > 3}
        whole = "\n".join(self.text)
        names = sorted(self.added_names | self.deleted_names | in_subject)
        for name in (name for name in names[:200] if len(name) > 2):
            marks = {n: self.blame.mark(n) for n in _lines_with(name, whole)}
            marks = {line: mark for line, mark in marks.items() if mark != UNKNOWN}
            if not marks:
                continue
            weight = (1 if name in changed or name in in_subject else 0.3) / len(marks)
            first = min(marks, key=marks.__getitem__)
            yield Clue(version_of(marks[first]), Sign.BEGAN_NAME, weight * len(marks) ** 0.5, first)
            for line, mark in marks.items():
                sign = Sign.USED_SUBJECT if name in in_subject else Sign.USED_NAME
                yield Clue(version_of(mark), sign, weight, line)
                if self.near.get(line, 0) > 0:
                    yield Clue(version_of(mark), Sign.USED_NAME_NEAR, weight, line)

    def _subject(self) -> Iterator[Clue]:
        """Who wrote the lines nearby that have the words of the fix's subject."""
        wanted = stems(self.subject.rpartition(": ")[2])
        said = {line: wanted & stems(self.text[line - 1]) for line in islice(self.near, 20 * HUNKS)}
        uses = Counter(stem for found in said.values() for stem in found)
        for line, found in said.items():
            if found and (mark := self.blame.mark(line)) != UNKNOWN:
                weight = sum(1 / uses[stem] for stem in sorted(found))
                yield Clue(version_of(mark), Sign.USED_SUBJECT_NEAR, weight, line)

    def _deletions(self) -> Iterator[Clue]:
        """Who deleted lines nearby or lately, and whether the fix brings any of them back."""
        rewrites: dict[tuple[int, int], tuple[Rewrite, int | None]] = {}
        for line, distance in islice(self.near.items(), 20 * HUNKS):
            mark = self.blame.mark(line)
            for rewrite in self.blame.deletions_beside(mark):
                yield Clue(rewrite.version, Sign.DELETED_NEAR, 1 / max(distance, 1), line)
                rewrites.setdefault(rewrite[:2], (rewrite, line))
            if distance <= 2 * TRACED_AROUND and (own := self.blame.rewrite_of(mark)):
                rewrites.setdefault(own[:2], (own, line))
        for version in self.blame.history[-LATEST_VERSIONS:]:
            for rewrite in self.blame.rewrites(version.number)[: 5 * HUNKS]:
                rewrites.setdefault(rewrite[:2], (rewrite, None))

        gone = {squeezed(line) for line in self.deleted}
        new = {
            key for key in map(squeezed, self.added[:100]) if key not in gone and letters(key) > 5
        }
        new_names = self.added_names - self.deleted_names
        if not (new or new_names):
            return
        deleted, lines = defaultdict(list), {}
        for rewrite, line in rewrites.values():
            deleted[rewrite.version] += self._taken_out(rewrite)
            lines.setdefault(rewrite.version, line)
        for version, texts in deleted.items():
            keys = [squeezed(text) for text in texts]
            for key in sorted(new):
                if back := process.extractOne(key, keys, scorer=fuzz.ratio, score_cutoff=RESTORED):
                    weight = (back[1] - RESTORED + 1) / (101 - RESTORED)
                    yield Clue(version, Sign.DELETED_RESTORED, weight**2, lines[version])
            if shared := new_names & names_in("\n".join(texts)):
                yield Clue(
                    version, Sign.DELETED_NAMES, len(shared) / len(new_names), lines[version]
                )

    def _taken_out(self, rewrite: Rewrite) -> list[str]:
        """The lines that a hunk deleted, less those that it only laid out anew."""
        deleted = self.tracer.deleted_by(rewrite)
        if not (deleted and rewrite.added):
            return deleted
        after = self.tracer.text(self.blame.versions[rewrite.version])
        kept = squeezed(
            "".join(after[rewrite.new_start - 1 : rewrite.new_start - 1 + rewrite.added])
        )
        return [line for line in deleted if squeezed(line) not in kept]

    def _file(self) -> Iterator[Clue]:
        edits = [version for version in self.blame.history if len(version.steps) < 2]
        for rank, version in enumerate(reversed(edits[-2 * LATEST_VERSIONS :]), 1):
            yield Clue(version.number, Sign.TOUCHED_FILE, 1 / rank)
        if edits and not edits[0].steps:
            yield Clue(edits[0].number, Sign.BEGAN_FILE, 1)


def _same_but_for_layout(old: Sequence[str], new: Sequence[str]) -> bool:
    return squeezed("".join(old)) == squeezed("".join(new))


def _tokens(line: str) -> set[str]:
    return set(re.findall(r"\w+|[^\w\s]", line))


def _spread(lines: list[int]) -> list[int]:
    """At most TRACED_LINES of these lines, evenly spaced."""
    return lines[:: math.ceil(len(lines) / TRACED_LINES) or 1]


def _lines_with(name: str, text: str) -> list[int]:
    """The lines that have a name, or none if it is common."""
    pieces = text.split(name, 4 * COMMON_NAME)
    if len(pieces) > 4 * COMMON_NAME:
        return []
    lines, line = [], 1
    for before, after in pairwise(pieces):
        line += before.count("\n")
        if not _WORD.search(before[-1:] + after[:1]):
            lines.append(line)
    return lines if len(lines) <= COMMON_NAME else []
