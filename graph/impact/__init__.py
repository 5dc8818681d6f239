"""What else a change affects: files, tests, flags, tickets, past trouble and people."""

from .answer import Impact, impact
from .ranker import THRESHOLD
from .reasons import Hit
from .start import Change

__all__ = ["THRESHOLD", "Change", "Hit", "Impact", "impact"]
