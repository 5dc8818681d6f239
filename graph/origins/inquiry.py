"""Gathering the clues of one fix, and describing the commits to which they point."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..lines.blame import Blame
from ..lines.replay import UNKNOWN
from ..lines.tracing import Tracer
from ..lines.versions import file_versions
from ..schema import Commits, Files
from ..snapshot import Snapshot, per_snapshot
from .clues import PLACE_REACH, PLACE_SIGNS, REACH, Clue, Sign, place_clues
from .features import CommitFacts, Features, Lineups, describe
from .fix import FILE_RANK, Fix, FixedFile
from .messages import compare_messages, named_alike
from .precedents import precedents
from .reading import FileReading

__all__ = ["Inquiry"]

MOST_FILES = 8  # of a fix, whose text is read
MOST_FILES_ASIDE = 4
SUBJECTS = 150  # the latest of each file, which show how common a word is

_CLOSE = (Sign.MADE_HUNK, Sign.MADE_AKIN)


class Inquiry:
    """The clues of one fix. Without a `tracer` to read text with, only hunks give any."""

    def __init__(self, snapshot: Snapshot, fix: Fix, tracer: Tracer | None) -> None:
        self.snapshot, self.fix, self.tracer = snapshot, fix, tracer
        self.versions = file_versions(snapshot)
        ranks = _file_ranks(snapshot)
        best = min((ranks[file.before.file] for file in fix.files), default=0)
        main = [file for file in fix.files if ranks[file.before.file] == best]
        self.files = main[:MOST_FILES]
        self.clues: dict[int, list[tuple[FixedFile, Clue]]] = defaultdict(list)  # by `seq`
        self._blames: list[Blame] = []
        for file in self.files:
            self._read(file)
        if tracer:
            for file in [file for file in fix.files if file not in main][:MOST_FILES_ASIDE]:
                self._read_aside(file)
        if tracer and self.clues:
            self._follow_statements()
            for seq, weight in named_alike(snapshot, fix.subject, fix.base).items():
                self._note(seq, self.files[0], Clue(UNKNOWN, Sign.NAMED_ALIKE, weight))

    def _read(self, file: FixedFile) -> None:
        blame = self.tracer.blame(file.before) if self.tracer else Blame(self.versions, file.before)
        self._blames.append(blame)
        clues = [*place_clues(blame.marks, file.ranges, REACH if self.tracer else PLACE_REACH)]
        if self.tracer:
            reading = FileReading(self.tracer, blame, file, self.fix.subject)
            clues += reading.clues()
            harmless = reading.reformattings()
            clues = [clue for clue in clues if clue.version not in harmless]
        for clue in clues:
            self._note(self.versions[clue.version].seq, file, clue)

    def _read_aside(self, file: FixedFile) -> None:
        for clue in place_clues(Blame(self.versions, file.before).marks, file.ranges, reach=1):
            if clue.sign == Sign.TOUCHED_HUNK:
                aside = clue._replace(sign=Sign.TOUCHED_ASIDE)
                self._note(self.versions[clue.version].seq, file, aside)

    def _follow_statements(self) -> None:
        """A fix that finishes an earlier one often has the origin which that one stated."""
        for seq, clues in [*self.clues.items()]:
            close = [(file, clue) for file, clue in clues if clue.sign in _CLOSE]
            for origin in precedents(self.snapshot).stated_by(seq) if close else ():
                for file, clue in close:
                    self._note(origin, file, clue._replace(sign=Sign.BLAMED_BEFORE))

    def _note(self, seq: int, file: FixedFile, clue: Clue) -> None:
        if seq not in self.fix.own:
            self.clues[seq].append((file, clue))

    def features(self) -> Features:
        """The features of each commit in `clues`, which must not be empty."""
        facts, suspects, base = _commit_facts(self.snapshot), [*self.clues], self.fix.base
        if not self.tracer:
            return describe(self._lineups(PLACE_SIGNS), facts)
        features = describe(self._lineups(list(Sign)), facts)
        lines = [line for file in self.files for line in _lines_of(file, self.tracer)]
        latest = {version.seq for blame in self._blames for version in blame.history[-SUBJECTS:]}
        nearby = {version.seq for blame in self._blames for version in blame.history}
        return {
            **features,
            **_in_all(features),
            **self._in_files(features["files"]),
            **compare_messages(self.snapshot, self.fix.subject, lines, suspects, latest),
            **precedents(self.snapshot).before(base).describe(suspects, base, nearby, facts),
        }

    def _lineups(self, signs: Sequence[Sign]) -> Lineups:
        weights = {sign: np.zeros(len(self.clues)) for sign in signs}
        for place, clues in enumerate(self.clues.values()):
            for _, clue in clues:
                weights[clue.sign][place] += clue.weight
        hunks = [hunk for file in self.files for hunk in file.ranges]
        return Lineups(
            sizes=np.array([len(self.clues)]),
            bases=np.array([self.fix.base]),
            deleted=np.array([sum(hunk.deleted for hunk in hunks)]),
            added=np.array([sum(hunk.added for hunk in hunks)]),
            seqs=np.array([*self.clues]),
            weights=weights,
        )

    def _in_files(self, files: np.ndarray) -> Features:
        """How each suspect's own change compares with the fix's."""
        shared, added, deleted, hunks = (Counter[int]() for _ in range(4))
        since: dict[int, int] = {}
        for file in self.fix.files[: 4 * MOST_FILES]:
            shared.update(self.versions.seqs_of(file.before.file).intersection(self.clues))
        for blame in self._blames:
            for later, version in enumerate(reversed(blame.history)):
                if version.seq in self.clues:
                    steps = version.steps[:1]
                    added[version.seq] += version.length or sum(step.added for step in steps)
                    hunks[version.seq] += sum(len(step.numbers or ()) // 4 for step in steps)
                    deleted[version.seq] += sum(step.deleted for step in steps)
                    since[version.seq] = min(later, since.get(version.seq, later))
        both = np.array([shared[seq] for seq in self.clues])
        return {
            "share_of_fix_files": both / len(self.fix.files),
            "share_of_own_files": both / np.maximum(files, 1),
            "added_here": np.array([added[seq] for seq in self.clues]),
            "deleted_here": np.array([deleted[seq] for seq in self.clues]),
            "hunks_here": np.array([hunks[seq] for seq in self.clues]),
            "hunk_size": np.array([added[seq] / max(hunks[seq], 1) for seq in self.clues]),
            "versions_since": np.array([since.get(seq, 1000) for seq in self.clues]),
        }


def _in_all(features: Features) -> Features:
    """How much of all the evidence points to each suspect."""
    shares = np.array([features[f"{sign}_share"] for sign in Sign])
    total = shares.sum(axis=0)
    return {
        "signs": np.count_nonzero(shares, axis=0),
        "all_shares": total,
        "all_shares_against_best": total / max(total.max(), 1e-9),
    }


def _lines_of(file: FixedFile, tracer: Tracer) -> list[str]:
    before = tracer.text(file.before)
    deleted = (before[hunk.old_start - 1 :][: hunk.deleted] for hunk in file.ranges)
    return [line for lines in (*deleted, *file.added) for line in lines]


@per_snapshot
def _commit_facts(snapshot: Snapshot) -> CommitFacts:
    return CommitFacts(snapshot.table(Commits))


@per_snapshot
def _file_ranks(snapshot: Snapshot) -> dict[str, int]:
    return dict(snapshot.table(Files).select("id", FILE_RANK).rows())
