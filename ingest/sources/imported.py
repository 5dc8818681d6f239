"""What commits say of the system that they were imported from, whichever system that is."""

import polars as pl

from .perforce.system import PERFORCE

__all__ = [
    "IMPORTED_AUTHOR_ROLES", "changelist_in", "file_revision_in", "is_import_header",
    "is_server_path", "login_in",
]  # fmt: skip

_SYSTEMS = (PERFORCE,)

IMPORTED_AUTHOR_ROLES = tuple(system.author_role for system in _SYSTEMS)


def is_import_header(subject: pl.Expr) -> pl.Expr:
    """Whether an importer wrote the subject, so that it says nothing of the work."""
    return pl.any_horizontal(subject.str.contains(system.header) for system in _SYSTEMS)


def is_server_path(path: pl.Expr) -> pl.Expr:
    """Whether a path is one on a server, and not one in a repository."""
    return pl.any_horizontal(path.str.starts_with(system.path_prefix) for system in _SYSTEMS)


def changelist_in(message: pl.Expr) -> pl.Expr:
    """The changelist number that an importer recorded, or null."""
    groups = (message.str.extract_groups(system.changelist) for system in _SYSTEMS)
    return pl.coalesce(found.struct.unnest() for found in groups)


def file_revision_in(message: pl.Expr) -> pl.Expr:
    """The first revision of a file on the server that a message lists, or null."""
    return pl.coalesce(message.str.extract(system.file_revision, 0) for system in _SYSTEMS)


def login_in(address: str) -> str | None:
    """The login on a server that an address stands for, or None for a real address."""
    login, at, domain = address.rpartition("@")
    return login if at and any(domain == system.login_domain for system in _SYSTEMS) else None
