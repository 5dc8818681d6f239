"""The search for a short sequence of cherry-picks that applies. Commits are given by their shas."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from ..repository import Attempt, Trial

__all__ = ["Planner"]

ROUNDS = 40  # of adding or dropping a prerequisite
ONE_BY_ONE = 3  # so many prerequisites are added alone, and later ones with all they are built on
OVERSIZED = 8  # prerequisites that are built on too much, after which the search ends
THOROUGH = 12  # up to so many picks, one is also left out together with all that then conflict
LONG = 30  # picks; each of a longer plan is left out only once, to see if it is needed


@dataclass(frozen=True)
class Planner:
    trial: Trial
    fixes: Sequence[str]
    # Takes a commit and the paths where it conflicts. Gives what may help, the likeliest first.
    prerequisites: Callable[[str, Collection[str]], Iterable[str]]
    # Takes the same. Gives the commits whose lines that one changes or touches, in any file.
    built_on: Callable[[str, Collection[str]], set[str]]
    order: Callable[[str], int]  # a commit's place in history
    most: int  # picks, the fix among them

    def plan(self) -> list[str] | None:
        """Picks that git applies, less those that can be left out. None if none were found."""
        alone = self.trial.pick(self.fixes)
        if alone.stuck is None:
            return alone.applied or None
        for quick in (True, False):
            picks = self._grow(quick)
            if picks is None:
                return None
            attempt = self.trial.pick(self._prune(picks, quick))
            if self._succeeds(attempt):
                return attempt.applied
        return None

    def _grow(self, quick: bool) -> list[str] | None:
        """Add a prerequisite of whatever conflicts, until nothing does."""
        picks, tried, oversized = list(self.fixes), set(self.fixes), 0
        helped: dict[str, str] = {}  # the commit for whose sake each prerequisite was added
        hopeless: set[tuple[str, str]] = set()  # a commit and a path in which its helper failed
        for _ in range(ROUNDS):
            if len(picks) > self.most or oversized > OVERSIZED:
                break
            attempt = self.trial.pick(picks, quick=quick)
            stuck, conflicts = attempt.stuck, attempt.conflicts
            if stuck is None:
                return attempt.applied if self._succeeds(attempt) else None
            gives_up = stuck not in self.fixes and any((stuck, p) in hopeless for p in conflicts)
            helpers = () if gives_up else self.prerequisites(stuck, conflicts)
            if helper := next((sha for sha in helpers if sha not in tried), None):
                added = {helper}
                if len(helped) >= ONE_BY_ONE:
                    room = self.most - len(picks)
                    whole = self._with_foundations(helper, conflicts, tried, room)
                    if whole is None:
                        oversized += 1
                    else:
                        added = whole
                tried |= added
                helped |= dict.fromkeys(added, stuck)
                picks = sorted([*picks, *added], key=self.order)
            elif stuck in self.fixes:
                return None
            else:
                picks.remove(stuck)  # the fix may do without it
                hopeless.update((helped[stuck], path) for path in conflicts)
        return None

    def _with_foundations(
        self, sha: str, conflicts: Collection[str], tried: set[str], most: int
    ) -> set[str] | None:
        """A commit and all that it is built on, directly or not. None if those are too many."""
        found, waiting = {sha}, [sha]
        while waiting and len(found) <= most:
            new = self.built_on(waiting.pop(), conflicts) - found - tried
            found |= new
            waiting += sorted(new, key=self.order)
        return None if waiting else found

    def _prune(self, picks: list[str], quick: bool) -> list[str]:
        """Leave out one prerequisite after another, the newest first, until all are needed."""
        while True:
            size = len(picks)
            for sha in [sha for sha in reversed(picks) if sha not in self.fixes]:
                rest = [other for other in picks if other != sha]
                optional = set(rest).difference(self.fixes) if len(rest) < THOROUGH else ()
                attempt = self.trial.pick(rest, optional=optional, quick=quick)
                if self._succeeds(attempt):
                    picks = attempt.applied
            if len(picks) == size or len(picks) > LONG:
                return picks

    def _succeeds(self, attempt: Attempt) -> bool:
        """Without the code that it mends, a fix may apply and change nothing."""
        applied = attempt.applied
        return attempt.stuck is None and bool(applied) and applied[-1] in self.fixes
