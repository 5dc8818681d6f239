"""How Perforce shows in commits."""

from ..system import System

__all__ = ["PERFORCE"]

PERFORCE = System(
    header=r"\bChange \d+ (by|on) \S+ (by|on) \S+",
    # In the subject, or as git-p4 and Git Fusion write it.
    changelist=r"(?m)\A.*\bChange (\d+) by \S+@|^\[git-p4: .*change = (\d+)|^ Change: (\d+)$",
    file_revision=r"(?m)^\.\.\. //[^#\n]+#\d+",
    path_prefix="//",
    author_role="perforce-author",
    login_domain="perforce",
)
