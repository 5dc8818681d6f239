"""The closed sets of values in what extraction finds. This imports no library."""

from enum import StrEnum

__all__ = ["BLAMED", "EntityKind", "OWN_IDENTITY", "OptionForm"]

OWN_IDENTITY = "is"  # the action of the changelist or Change-Id that a message gives as its own


class EntityKind(StrEnum):
    """What sort of thing a message names. A user's configuration may add further kinds."""

    TICKET = "ticket"
    FILE = "file"
    FLAG = "flag"
    API = "api"
    PERSON = "person"
    COMMIT = "commit"  # another commit, by its sha
    SUBJECT = "subject"  # another commit, by its quoted subject
    CHANGELIST = "changelist"  # a commit's number in the system that it was imported from
    CHANGE_ID = "change-id"
    DEPOT = "depot"  # a file's path in that system
    REVIEW = "review"
    TEST = "test"
    HARDWARE = "hardware"


# The action of a ticket whose work is said to have brought the bug: "regression from #123".
BLAMED = "blamed"


class OptionForm(StrEnum):
    """How a place shows an option. All but the first three leave it open whether it is one."""

    DECLARED = "declared"  # a parser is told of it
    COMPARED = "compared"  # an argument is compared with it
    USAGE = "usage"  # a usage text lists it
    SETTING = "setting"  # a row with a help text and a type, in a table of options or settings
    DESCRIBED = "described"  # a row with a help text, in any other table
    POSSIBLE = "possible"  # a string that has the form of a name, among its like
    REFERS = "refers"  # a parser is told of it through the constant `name`, from another file
    CONSTANT = "constant"  # the constant `field` holds the name
    MENTIONED = "mentioned"  # a document writes it
    MAIN = "main"  # no option, but where a program starts
