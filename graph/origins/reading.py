"""The clues that need the text of a fixed file and of its earlier versions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from rapidfuzz import fuzz, process

from ..lines.blame import Blame
from ..lines.replay import UNKNOWN, Rewrite, version_of
from ..lines.tracing import Deed, Stop, Tracer
from ..lines.versions import Range
from ..lines.words import identifiers, indent, is_code, letters, squeezed, stems
from .clues import REACH, Clue, Sign, distances
from .fix import FixedFile

__all__ = ["FileReading"]

TRACED_REACH = 5  # how far from a hunk lines are followed past the commit that last touched them
TRACED_LINES = 40
DEPTH = 6  # commits in the history of one line
LATEST_VERSIONS = 6
HUNKS = 12  # whose surroundings are read
FUNCTION_LINES = 150
COMMON_NAME = 25  # a name on more lines of a file than this says nothing
RESTORED = 80  # how alike, in percent, a line of the fix must be to one that was deleted

_BLOCK = re.compile(r"\W*(?:if|else|elif|for|while|do|switch|case|try|catch|except|with|match)\b")


class FileReading:
    """The clues in one file."""

    def __init__(self, tracer: Tracer, blame: Blame, file: FixedFile, subject: str) -> None:
        self.tracer, self.blame, self.file, self.subject = tracer, blame, file, subject
        self.text = tracer.text(file.before)
        self.near = distances(file.ranges, len(self.text), REACH)
        self.added = [line for lines in file.added for line in lines if is_code(line)]
        self.deleted = [self.text[n - 1] for n, distance in self.near.items() if not distance]
        self.added_names = identifiers("\n".join(self.added))
        self.deleted_names = identifiers("\n".join(filter(is_code, self.deleted)))

    def clues(self) -> Iterator[Clue]:
        yield from self._traced_lines()
        yield from self._functions()
        yield from self._names()
        yield from self._subject()
        yield from self._deletions()
        yield from self._file()

    def _history(self, line: int) -> list[Stop]:
        return list(islice(self.tracer.history(self.blame.mark(line), self.text[line - 1]), DEPTH))

    def _traced_lines(self) -> Iterator[Clue]:
        """Who made the lines in and around the hunks what they are, and who did so before."""
        kept = {squeezed(line) for line in self.added}
        close = (n for n, distance in self.near.items() if distance <= TRACED_REACH)
        lines = [n for n in close if is_code(self.text[n - 1]) or self._only_prose(n)]
        for line in lines[:TRACED_LINES]:
            stops, distance = self._history(line), self.near[line]
            if not distance and squeezed(self.text[line - 1]) in kept:
                distance = 1  # the fix only moves or indents it
            weight = 1 / max(distance, 1)
            edits = [stop for stop in stops if stop.deed.matters]
            for stop in stops:
                if not stop.deed.matters:
                    yield Clue(stop.version.number, Sign.PASSED, weight, line)
            if not edits:
                continue
            made = (
                Sign.MADE_NEAR
                if distance > 1
                else Sign.MADE_NEXT
                if distance
                else Sign.MADE_CHANGED
            )
            yield Clue(edits[0].version.number, made, weight, line)
            for stop in edits:
                if stop.deed == Deed.WROTE:
                    sign = Sign.BEGAN_NEAR if distance else Sign.BEGAN_CHANGED
                else:
                    sign = Sign.EDITED_NEAR if distance else Sign.EDITED_CHANGED
                yield Clue(stop.version.number, sign, weight, line)
            if not distance:
                yield Clue(self._bringer(line, edits).version.number, Sign.BROUGHT_WORDS, 1, line)

    def _only_prose(self, line: int) -> bool:
        """Whether the fix changes this comment and no code."""
        no_code = not (self.added_names or self.deleted_names)
        return no_code and not self.near[line] and letters(self.text[line - 1]) > 0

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

    def _functions(self) -> Iterator[Clue]:
        """Who wrote the blocks around each hunk, which indentation shows in any language."""
        seen = set()
        for hunk, added in islice(zip(self.file.ranges, self.file.added, strict=True), HUNKS):
            openers = self._openers(hunk, [*added, *self.text[hunk.old_start - 1 :][:3]])
            for rank, line in enumerate(openers, 1):
                if (mark := self.blame.mark(line)) != UNKNOWN:
                    yield Clue(version_of(mark), Sign.TOUCHED_OPENER, 1 / rank, line)
            if not openers or (start := openers[-1]) in seen:
                continue
            seen.add(start)
            for stop in self._history(start)[-1:]:
                yield Clue(stop.version.number, Sign.BEGAN_FUNCTION, 1, start)
            body = self._body(start, hunk)
            for line in body:
                if (mark := self.blame.mark(line)) != UNKNOWN:
                    yield Clue(version_of(mark), Sign.TOUCHED_FUNCTION, 1 / len(body), line)

    def _openers(self, hunk: Range, lines: list[str]) -> list[int]:
        """The lines that open the blocks around a hunk, from the innermost to its function."""
        depth = next((indent(line) for line in lines if is_code(line)), 0)
        found = []
        for line in range(min(hunk.old_start - 1, len(self.text)), 0, -1):
            text = self.text[line - 1]
            if not depth:
                break
            if _opens(text) and indent(text) < depth:
                found.append(line)
                depth = indent(text)
                if "(" in text and not _BLOCK.match(text) and text.rstrip()[-1] in ":{":
                    break
        return found

    def _body(self, start: int, hunk: Range) -> list[int]:
        depth, lines = indent(self.text[start - 1]), []
        first = max(start, hunk.old_start - FUNCTION_LINES)
        for line in range(first, min(hunk.old_start + FUNCTION_LINES, len(self.text) + 1)):
            text = self.text[line - 1]
            if line > hunk.old_start and _opens(text) and indent(text) <= depth:
                break
            if is_code(text):
                lines.append(line)
        return lines

    def _names(self) -> Iterator[Clue]:
        """Who wrote the file's other lines with the names in the fix's lines or subject."""
        changed = self.added_names ^ self.deleted_names
        in_subject = {name for name in identifiers(self.subject) if len(name) > 3}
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
            if distance <= TRACED_REACH and (own := self.blame.rewrite_of(mark)):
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
            deleted[rewrite.version] += self.tracer.deleted_by(rewrite)
            lines.setdefault(rewrite.version, line)
        for version, texts in deleted.items():
            keys = [squeezed(text) for text in texts]
            for key in sorted(new):
                if back := process.extractOne(key, keys, scorer=fuzz.ratio, score_cutoff=RESTORED):
                    weight = (back[1] - RESTORED + 1) / (101 - RESTORED)
                    yield Clue(version, Sign.DELETED_RESTORED, weight**2, lines[version])
            if shared := new_names & identifiers("\n".join(texts)):
                yield Clue(
                    version, Sign.DELETED_NAMES, len(shared) / len(new_names), lines[version]
                )

    def _file(self) -> Iterator[Clue]:
        edits = [version for version in self.blame.history if len(version.steps) < 2]
        for rank, version in enumerate(reversed(edits[-2 * LATEST_VERSIONS :]), 1):
            yield Clue(version.number, Sign.TOUCHED_FILE, 1 / rank)
        if edits and not edits[0].steps:
            yield Clue(edits[0].number, Sign.BEGAN_FILE, 1)


def _tokens(line: str) -> set[str]:
    return set(re.findall(r"\w+|[^\w\s]", line))


def _opens(line: str) -> bool:
    """Whether a line's indentation counts: it is code, and no label or directive."""
    return is_code(line) and not re.match(r"\s*[#)]|\w+:\s*$", line)


def _lines_with(name: str, text: str) -> list[int]:
    """The lines that have a name, or none if it is common."""
    if text.count(name) > 4 * COMMON_NAME:
        return []
    lines, line, start = [], 1, 0
    for match in re.finditer(rf"{name}\b(?<!\w{name})", text):
        line, start = line + text.count("\n", start, match.start()), match.start()
        lines.append(line)
    return lines if len(lines) <= COMMON_NAME else []
