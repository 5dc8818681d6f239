"""The closed sets of values that tables, triples and answers share. This imports no library."""

from enum import StrEnum

__all__ = [
    "UNDOING", "Action", "ChangeKey", "CommitKind", "DeclarationKind", "Difference", "Evidence",
    "Kind", "LinkKey", "Noise", "PathKind", "Relation", "Role", "State", "Status", "Tie", "Usage",
]  # fmt: skip


class Kind(StrEnum):
    """What a node is. A user's configuration may add further kinds."""

    API = "api"
    BRANCH = "branch"
    CHANGE = "change"  # a commit together with its ports
    CHANGELIST = "changelist"
    CLASS = "class"
    COMMIT = "commit"
    FILE = "file"
    FILENAME = "filename"  # a name in a message that fits no one file
    FLAG = "flag"
    FOLDER = "folder"  # has a story, but no node
    FUNCTION = "function"  # or method. One that is an API has that kind
    HARDWARE = "hardware"
    PERSON = "person"
    RELEASE = "release"
    REPOSITORY = "repository"
    REVIEW = "review"
    SOURCE = "source"  # a text
    TEST = "test"
    TICKET = "ticket"


class CommitKind(StrEnum):
    """What sort of work a commit is."""

    BUILD = "build"
    CHORE = "chore"
    DEPENDENCY = "dependency"
    DEPRECATION = "deprecation"
    DOCS = "docs"
    FEATURE = "feature"
    FIX = "fix"
    MERGE = "merge"
    PERFORMANCE = "performance"
    REFACTOR = "refactor"
    RELAND = "reland"
    REVERT = "revert"
    TEST = "test"
    VERSION_BUMP = "version-bump"


class Noise(StrEnum):
    """Why a commit stays out of rankings."""

    BULK = "bulk"
    VERSION_BUMP = "version-bump"


class ChangeKey(StrEnum):
    """What showed that several commits are one change, the surest first."""

    CHANGE_ID = "change-id"
    CHERRY_PICK = "cherry-pick"
    CHANGELIST = "changelist"
    AUTHORSHIP = "author, date and subject"
    PATCH = "patch"
    REQUEST = "pull request"
    TITLE = "title and files"
    SUBJECT = "ticket and subject"


class Relation(StrEnum):
    """What one commit does to another."""

    REVERTS = "reverts"
    PARTLY_REVERTS = "partly-reverts"  # which leaves the change's state as it was
    RELANDS = "relands"
    CHERRY_PICKS = "cherry-picks"
    INCLUDES = "includes"  # it ports that commit's work as part of its own, as a picked merge does
    FIXES = "fixes"


UNDOING = (Relation.REVERTS, Relation.PARTLY_REVERTS)


class LinkKey(StrEnum):
    """What identified the commit that another relates to."""

    SHA = "sha"
    CHANGE_ID = "change-id"
    CHANGELIST = "changelist"
    SUBJECT = "subject"
    TICKET = "ticket"
    CONTENT = "content"  # each of its files was put back as it was
    REVERT = "revert"  # its revert was reverted
    PATCH = "patch"
    TICKET_AND_FILES = "ticket and files"
    MERGE = "merge"  # the merge that brought it was named
    PORT = "port"  # it, or the merge that brought it, is the original of that port


class State(StrEnum):
    """What became of a change on a branch or in a release."""

    PRESENT = "present"
    RELANDED = "re-landed"
    REVERTED = "reverted"
    RELAND_ONLY = "re-land only"  # it was never there, but the work that did it again is
    ABSENT = "absent"


class Tie(StrEnum):
    """Why a commit is part of a ticket's work."""

    NAMED = "named"  # its message names the ticket
    MERGED = "merged"  # the merge that brought it does
    PORTED = "ported"  # another commit of its change is tied in one of those ways


class Status(StrEnum):
    """What a commit does to a file."""

    ADDED = "A"
    MODIFIED = "M"
    DELETED = "D"
    RENAMED = "R"


class PathKind(StrEnum):
    """Which other name of a file a path is."""

    FORMER = "former"
    DEPOT = "depot"  # on the server that the history was imported from


class Role(StrEnum):
    """A person's part in a commit, whichever trailer gave it."""

    AUTHOR = "author"
    RECORDED_AUTHOR = "recorded-author"  # the header's, where the message names the real one
    COMMITTER = "committer"
    CO_AUTHOR = "co-author"
    REVIEWER = "reviewer"
    CREDITED = "credited"  # by any other trailer
    MENTIONED = "mentioned"


class Action(StrEnum):
    """What a commit does to a flag or an API."""

    ADDS = "adds"
    REMOVES = "removes"
    RENAMES_FROM = "renames-from"
    RENAMES_TO = "renames-to"
    CHANGES_DEFAULT = "changes-default"
    DECLARES_DEFAULT = "declares-default"


class Evidence(StrEnum):
    """Whether the message says so, the code shows it, or both."""

    TEXT = "text"
    CODE = "code"
    BOTH = "both"


class DeclarationKind(StrEnum):
    """What a piece of code declares."""

    FUNCTION = "function"
    METHOD = "method"
    CLASS = "class"  # a struct, interface, trait or enum too


class Difference(StrEnum):
    """How a flag or an API differs between two refs."""

    ADDED = "added"
    REMOVED = "removed"
    RENAMED = "renamed"
    CHANGED = "changed"  # an API's signature
    NEW_DEFAULT = "new default"


class Usage(StrEnum):
    """What a file does with a flag or an API."""

    DEFINES = "defines"
    USES = "uses"
