"""What else a change affects: files, tests, flags, tickets, past trouble and people."""

from .answer import Impact, impact
from .change import ProposedChange
from .ranker import THRESHOLD
from .reasons import Hit

__all__ = ["THRESHOLD", "ProposedChange", "Hit", "Impact", "impact"]
