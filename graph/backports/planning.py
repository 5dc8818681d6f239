"""The search for a short sequence of cherry-picks that applies. Commits are given by their shas."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from ..repository import Trial

__all__ = ["Planner"]

THOROUGH = 12  # up to so many picks, one is also left out together with all that then conflict


@dataclass(frozen=True)
class Planner:
    trial: Trial
    fixes: Sequence[str]
    # Takes a commit and the paths where it conflicts. Gives what may help, the likeliest first.
    prerequisites: Callable[[str, Collection[str]], Iterable[str]]
    order: Callable[[str], int]  # a commit's place in history
    most: int  # commits that may be tried, the fix among them

    def plan(self) -> list[str] | None:
        """Picks that git applies, of which none can be left out. None if none were found."""
        alone = self.trial.pick(self.fixes)
        if alone.stuck is None:
            return alone.applied or None
        for quick in (True, False):
            picks = self._grow(quick)
            if picks is None:
                return None
            attempt = self.trial.pick(self._prune(picks, quick))
            if self._succeeds(attempt.stuck, attempt.applied):
                return attempt.applied
        return None

    def _grow(self, quick: bool) -> list[str] | None:
        """Add one prerequisite of whatever conflicts, until nothing does."""
        picks, tried = list(self.fixes), set(self.fixes)
        helped: dict[str, str] = {}  # the commit for whose sake each prerequisite was added
        hopeless: set[tuple[str, str]] = set()  # a commit and a path in which its helper failed
        while len(tried) <= self.most:
            attempt = self.trial.pick(picks, quick=quick)
            stuck, conflicts = attempt.stuck, attempt.conflicts
            if stuck is None:
                return attempt.applied if self._succeeds(None, attempt.applied) else None
            gives_up = stuck not in self.fixes and any((stuck, p) in hopeless for p in conflicts)
            helpers = () if gives_up else self.prerequisites(stuck, conflicts)
            if helper := next((sha for sha in helpers if sha not in tried), None):
                tried.add(helper)
                helped[helper] = stuck
                picks = sorted([*picks, helper], key=self.order)
            elif stuck in self.fixes:
                return None
            else:
                picks.remove(stuck)  # the fix may do without it
                hopeless.update((helped[stuck], path) for path in conflicts)
        return None

    def _prune(self, picks: list[str], quick: bool) -> list[str]:
        """Leave out one prerequisite after another, the newest first, until all are needed."""
        size = None
        while size != len(picks):
            size = len(picks)
            for sha in [sha for sha in reversed(picks) if sha not in self.fixes]:
                rest = [other for other in picks if other != sha]
                optional = set(rest).difference(self.fixes) if len(rest) < THOROUGH else ()
                attempt = self.trial.pick(rest, optional=optional, quick=quick)
                if self._succeeds(attempt.stuck, attempt.applied):
                    picks = attempt.applied
        return picks

    def _succeeds(self, stuck: str | None, applied: Sequence[str]) -> bool:
        """Without the code that it mends, a fix may apply and change nothing."""
        return stuck is None and bool(applied) and applied[-1] in self.fixes
