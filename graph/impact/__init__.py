"""What else a change affects: files, tests, flags, tickets, past trouble and people."""

from .answer import Impact, impact
from .ranker import THRESHOLD
from .reasons import Hit
from .start import ProposedChange

__all__ = ["THRESHOLD", "ProposedChange", "Hit", "Impact", "impact"]
