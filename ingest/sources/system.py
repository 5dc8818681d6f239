"""How another version control system shows in commits. This imports no library."""

from dataclasses import dataclass

from .record import Person, person

__all__ = ["System"]


@dataclass(frozen=True)
class System:
    """The marks of one system, in its own logs and in commits imported from it.

    The patterns are regular expressions as Polars reads them. None is a mark that it lacks.
    """

    login_domain: str  # its log's reader writes a login as the address `login@login_domain`
    header: str | None = None  # a subject that an importer wrote, which says nothing of the work
    changelist: str | None = None  # in a message; the group that matches is the commit's number
    file_revision: str | None = None  # in a message; one revision of one file, made by one commit
    path_prefix: str | None = None  # what the paths on its server begin with
    author_role: str | None = None  # the role that extraction gives to the login in a header

    def user(self, text: str) -> Person:
        """The person whom its log names. One word with no address is a login."""
        name, address = person(text)
        if name and not address and " " not in name:
            return name, f"{name}@{self.login_domain}"
        return name, address
