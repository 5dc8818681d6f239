"""What commits say of the system that they were imported from, whichever system that is."""

import polars as pl

from .perforce.system import PERFORCE
from .system import System

__all__ = [
    "IMPORTED_AUTHOR_ROLES", "MERCURIAL", "SUBVERSION", "changelist_in", "file_revision_in",
    "is_import_header", "is_server_path", "login_in",
]  # fmt: skip

SUBVERSION = System(login_domain="svn", changelist=r"(?m)^git-svn-id: \S+@(\d+) ")
MERCURIAL = System(login_domain="hg")

_SYSTEMS = (PERFORCE, SUBVERSION, MERCURIAL)

IMPORTED_AUTHOR_ROLES = tuple(s.author_role for s in _SYSTEMS if s.author_role)


def is_import_header(subject: pl.Expr) -> pl.Expr:
    """Whether an importer wrote the subject, so that it says nothing of the work."""
    return pl.any_horizontal(subject.str.contains(s.header) for s in _SYSTEMS if s.header)


def is_server_path(path: pl.Expr) -> pl.Expr:
    """Whether a path is one on a server, and not one in a repository."""
    return pl.any_horizontal(path.str.starts_with(s.path_prefix) for s in _SYSTEMS if s.path_prefix)


def changelist_in(message: pl.Expr) -> pl.Expr:
    """The changelist number that an importer recorded, or null."""
    groups = (message.str.extract_groups(s.changelist) for s in _SYSTEMS if s.changelist)
    return pl.coalesce(pl.coalesce(found.struct.unnest()) for found in groups)


def file_revision_in(message: pl.Expr) -> pl.Expr:
    """The first revision of a file on the server that a message lists, or null."""
    return pl.coalesce(message.str.extract(s.file_revision, 0) for s in _SYSTEMS if s.file_revision)


def login_in(address: str) -> str | None:
    """The login on a server that an address stands for, or None for a real address."""
    login, at, domain = address.rpartition("@")
    return login if at and any(domain == system.login_domain for system in _SYSTEMS) else None
