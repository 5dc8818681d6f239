"""The tables of facts, which are read once and kept, and those of a source's state.

`key` is a commit's sha or, for a record of a text, a digest of that record.
"""

from polars import Boolean, Float32, Int8, Int32, Int64, List, String

from ..graph.model import DeclarationKind, Kind, Status
from ..graph.table import Columns, Table
from .model import OptionForm


class Records(Table, name="commits"):
    """Commits as recorded: times are seconds since the epoch, and .mailmap is not applied."""

    DECLARED = {
        "key": String,
        "sha": String,
        "parents": List(String),
        "author_name": String,
        "author_email": String,
        "authored": Int64,
        "committer_name": String,
        "committer_email": String,
        "committed": Int64,
        "subject": String,  # null where a text has lost it
        "message": String,  # whole, the subject included
        "changelist": String,  # from a header that is not part of the message
    }


class Diffs(Table, name="keys"):
    """One row for each commit whose change has been read."""

    DECLARED = {
        "key": String,
        "depth": Int8,  # how much of it was read
        "patch": String,  # a digest of the changed lines
        "numeric": Boolean,  # only numbers changed; null if that depends on lines not compared
    }


class Edits(Table):
    """The files that commits change.

    A merge has a row for each parent of each file that differs from all its parents.
    """

    DECLARED = {
        "key": String,
        "status": Status,
        "path": String,
        "old_path": String,  # of a rename
        "old_blob": String,
        "blob": String,
        "added": Int32,
        "deleted": Int32,
    }


class EditedLines(Table, name="hunks"):
    """Where each edit deletes and adds lines. A merge has a row for each parent."""

    DECLARED = {
        "key": String,
        "path": String,
        "parent": Int32,  # 0 for the first
        "old_path": String,  # of a rename
        "old_blob": String,
        "blob": String,
        # Four numbers for each hunk: the first line and the number of lines that it deletes, then
        # of those that it adds. Null where lines were not compared: in a binary, generated or
        # vendored file.
        "ranges": List(Int32),
    }


class EditedFunctions(Table, name="functions"):
    """The functions that commits edit."""

    DECLARED = {"key": String, "path": String, "name": String}


class EditedWords(Table):
    """How many of each word a file gains in a commit, or loses if negative. See code/words.py."""

    DECLARED = {"key": String, "path": String, "words": List(String), "counts": List(Int32)}


# What an idiom finds in code.
FOUND: Columns = {
    "kind": String,  # flag, api or constant
    "name": String,
    # The identifier that stands for a flag's name. A row with a `name` declares it, and one
    # without refers to it.
    "constant": String,
    "default": String,  # as written; for a constant, its value
    "sure": Boolean,  # if not, it is a flag only if another row refers to it
}


class Definitions(Table):
    """The definitions of flags, APIs and constants that commits add and delete."""

    DECLARED = {
        "key": String,
        "path": String,
        "hunk": Int32,  # the first that has it
        "count": Int32,  # how many the file gains, or loses if negative
        **FOUND,
        # It replaces, or gives way to, a definition of the same flag that no idiom matches.
        "restyled": Boolean,
    }


class ReadMessages(Table, name="kinds"):
    """The messages that have been read, with or without a finding. Format 1 gave it its name."""

    DECLARED = {"key": String}


class Entities(Table, name="mentions"):
    """What a message names, at message[start:end].

    kind        name                   action                      value
    ticket      ABC-1, #1, owner/r#1   fixes, blamed               its URL, if the text gives one
    file        as written
    flag, api   as written             an Action                   the default
    person      name or handle         the role: a trailer's key in lower case, mentioned, or
                                       perforce-author             the address
    commit      sha                    a Relation
    subject     a quoted subject       reverts, relands, fixes
    changelist  number                 is (the commit's own), reverts, relands
    change-id   I0123...               is, reverts
    depot       //depot/path           edit, add, delete...
    review, test, hardware, and users' own kinds
    """

    DECLARED = {
        "key": String,
        "kind": String,  # an EntityKind, or one of the user's own
        "name": String,
        "start": Int32,
        "end": Int32,
        "action": String,
        "value": String,
        "sure": Boolean,  # if not, it counts only if the repository confirms it
    }


class Likeness(Table):
    """The share of lines that two contents have in common. `key` is their blobs."""

    DECLARED = {"key": String, "likeness": Float32}


class Outlines(Table):
    """What files declare, import and call. `key` is `language:blob`."""

    DECLARED = {
        "key": String,
        "outline": String,  # an Outline, as JSON
        "skipped": String,  # why there is none
        "extent": Int8,  # how much of the file was read
    }


class Resolutions(Table):
    """One row for each language at the tips. Its files and symbols are numbered from 0."""

    DECLARED = {"key": String}


class ResolvedFiles(Table):
    """The files of one language, in all repositories."""

    DECLARED = {
        "key": String,
        "number": Int32,
        "repository": String,
        "path": String,
        "outline": String,  # its key
        "edition": String,  # changes when the same blob gets another outline
        "imports": List(Int32),  # files
    }


class ResolvedSymbols(Table):
    """The functions and classes of those files."""

    DECLARED = {
        "key": String,
        "number": Int32,
        "file": Int32,
        "is_node": Boolean,  # a prototype is none if the function has a body
        "is_offered": Boolean,  # it is a function in the product's own code
        "kind": DeclarationKind,
        "name": String,
        "label": String,
        "signature": String,
        "start": Int32,
        "end": Int32,
        "has_body": Boolean,
        "public_name": String,
        "api": String,  # the same, or for a prototype that of its function
        "parent": Int32,
        "overrides": Int32,
    }


class ResolvedCalls(Table):
    """The calls of one symbol by another: `count` times in `file`, first on `line`."""

    DECLARED = {
        "key": String,
        "file": Int32,
        "caller": Int32,  # null for code outside any function
        "callee": Int32,
        "line": Int32,
        "count": Int32,
    }


class BlobWords(Table):
    """The identifiers and words of a text file. `key` is its blob."""

    DECLARED = {"key": String, "words": List(String)}


class Order(Table):
    """A repository's commits, parents before children."""

    DECLARED = {"key": String}


class RefTips(Table, name="refs"):
    """A repository's tags and branches."""

    DECLARED = {"kind": Kind, "name": String, "sha": String, "main": Boolean}


class Tree(Table):
    """The files at the tip of the main line."""

    DECLARED = {"path": String, "blob": String}


class Tip(Table):
    """What those files do with flags and APIs, `count` times."""

    DECLARED = {
        "path": String,
        **FOUND,
        "relation": String,  # defines, implements (an API's body in C) or uses
        "count": Int32,
        "line": Int32,  # of a flag's use
    }


class TipWords(Table):
    """How often those files hold each word outside comments."""

    DECLARED = {"path": String, "words": List(String), "counts": List(Int32)}


class OwnerFiles(Table):
    """The CODEOWNERS files at the tip."""

    # Where GitHub and GitLab look for one, in their order.
    PATHS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
    DECLARED = {"path": String, "text": String}


class OptionSites(Table):
    """The places where a blob defines an option or a configuration key, or may."""

    DECLARED = {
        "key": String,
        "name": String,
        "form": OptionForm,
        "line": Int32,
        "spelling": String,  # what the code writes, if that is not the name
        "default": String,
        "field": String,  # the member that receives its value
        # A number for the rows of one table of the blob, or a name for the calls of one function.
        "group": String,
    }


class SettingFields(Table):
    """The fields of a blob's types that are named for settings, and the types that those hold."""

    DECLARED = {
        "key": String,
        "owner": String,
        "name": String,  # dotted inside a nested object; null for a type that the owner extends
        "holds": String,  # a type that the field may have; null in the row of the field itself
        "line": Int32,
        "default": String,
        "documented": Boolean,  # it is optional, and has a documentation comment
    }


class OptionReads(Table):
    """The members that a blob reads, and the names that it asks a parser for."""

    DECLARED = {
        "key": String,
        "word": String,
        "receiver": String,  # the name before a member; null for a string
        "line": Int32,
    }


class TextOptions(Table):
    """The options in the tip's help files, JSON schemas and documents."""

    DECLARED = {
        "path": String,
        "name": String,
        "form": OptionForm,
        "line": Int32,
        "spelling": String,
        "default": String,
    }


class ListedPeople(Table, name="contributors"):
    """People whom a text lists without saying which commit is whose."""

    DECLARED = {"name": String, "email": String}
