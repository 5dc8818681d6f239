"""How another version control system shows in commits. This imports no library."""

from dataclasses import dataclass

__all__ = ["System"]


@dataclass(frozen=True)
class System:
    """The marks of one system, in its own logs and in commits imported from it.

    The patterns are regular expressions as Polars reads them.
    """

    header: str  # a subject that an importer wrote, and that says nothing of the work
    changelist: str  # in a message; whichever group matches is the commit's number there
    file_revision: str  # in a message; one revision of one file, which only one commit can make
    path_prefix: str  # what the paths on its server begin with
    author_role: str  # the role that extraction gives to the login in an importer's header
    login_domain: str  # its log's reader writes a login as the address `login@login_domain`
