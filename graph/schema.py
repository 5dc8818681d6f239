"""The tables of a snapshot. `KnowledgeGraph.table` takes each class's name in snake case.

A node's id is its IRI less `urn:commitkg:`, such as `commit/<sha>` or `flag/USE_CACHE`. Columns
of type `Id` hold one. A column that is declared by an enum holds its values as text. What a source
does not say is null.
"""

from polars import Boolean, Float64, Int32, List, String

from .forge import ForgeKind
from .model import (
    Action,
    ChangeKey,
    CommitKind,
    DeclarationKind,
    Evidence,
    Kind,
    LinkKey,
    Noise,
    PathKind,
    Relation,
    Role,
    State,
    Status,
    Tie,
    Usage,
)
from .table import Id, Table, Time


class Nodes(Table):
    """Every node."""

    DECLARED = {
        "id": Id,
        "kind": String,  # a Kind, or one of the user's own
        "label": String,
        "weight": Int32,  # the number of commits that involve it
    }


class Tallies(Table):
    """How many changes a person wrote, or a file, ticket, flag or API had, among ranked commits."""

    DECLARED = {"id": Id, "changes": Int32}


class Absent(Table):
    """Commits that are referred to, but that no source holds. They are not nodes."""

    DECLARED = {"id": Id, "label": String}


class Sources(Table):
    """Repositories and texts."""

    DECLARED = {
        "id": Id,
        "name": String,
        "format": String,
        "url": String,  # the forge's page
        "forge": ForgeKind,
        "commits": Int32,
        "notes": List(String),  # what the source lacks
        "title": String,  # of a pasted pull request, with its number
    }


class Commits(Table):
    """Oldest first and parents before children, so a row's number is its `seq`."""

    DECLARED = {
        "id": Id,
        "seq": Int32,
        "repository": Id,
        "sha": String,
        "subject": String,
        "title": String,  # what to show: the subject, or the line that best stands in for it
        "date": Time,
        "committed": Time,
        "author": Id,
        "committer": Id,
        "recorded_author": String,  # `Name <address>` as the header has it
        "change": Id,
        "change_key": ChangeKey,
        "change_id": String,
        "changelist": String,
        "kind": CommitKind,
        "kind_guessed": Boolean,  # its authors do not state its kind, nor do its files show it
        "scope": String,  # the part of the project that its title names
        # The title less its tickets, type, scope and numbers. A merge has its pull request's.
        "headline": String,
        "request": Id,  # the merge of the pull request that brought it
        "breaking": Boolean,
        "breaking_evidence": Evidence,  # its authors say so, or a released flag or API goes
        "upgrade_note": String,  # what follows `BREAKING CHANGE:`
        "merge": Boolean,
        "main": Boolean,  # the main line reaches it; null if only a text has it
        "noise": Noise,
        # Counts in rankings: no merge, noise, port or bot. Only a change in parts has several.
        "ranked": Boolean,
        "release": Id,  # the first release of its change's package that holds this very commit
        "files": Int32,
        "added": Int32,
        "deleted": Int32,
        "focused": Boolean,  # counts for co-change: ranked, on the main line, and of few files
        "ticket": Id,  # the first of its tickets that is no catch-all
    }


class Messages(Table):
    """Each commit's whole message, in the order of `Commits`."""

    DECLARED = {"commit": Id, "message": String}


class Origins(Table):
    """Every source that holds a commit, and the repository to which it belongs there."""

    DECLARED = {"commit": Id, "source": Id, "repository": Id}


class Parents(Table):
    """Each commit's parents, in order. `parent_seq` is null where the graph lacks the parent."""

    DECLARED = {"commit": Id, "parent": Id, "seq": Int32, "parent_seq": Int32}


class Changes(Table):
    """A change is a commit together with its ports."""

    DECLARED = {
        "id": Id,
        "subject": String,
        "release": Id,  # that of its first row of `Shipments`
        "shipped_as": Id,  # the commit of it that this release holds
        "lead": Id,  # the commit that stands for it: its first, the main line's if it has one
        "state": State,  # on the main line
    }


class Links(Table):
    """What commits do to earlier ones. `key` is what identified the target."""

    DECLARED = {"commit": Id, "relation": Relation, "target": Id, "key": LinkKey}


class Corrections(Table):
    """The commits that brought the bugs of fixes: all that authors state, and confident guesses."""

    DECLARED = {
        "fix": Id,
        "origin": Id,
        "stated": Boolean,
        # The commit, merge or ticket that the fix's message blames. Where that holds several
        # commits, they share a probability of 1.
        "blamed": Id,
        "probability": Float64,
    }


class Guesses(Table):
    """The possible origins, weak ones too, of the fixes that state none, by hunks alone."""

    DECLARED = {"fix_seq": Int32, "origin_seq": Int32, "probability": Float64}


class Refs(Table):
    """Releases (tags) and branches, oldest first."""

    DECLARED = {
        "id": Id,
        "repository": Id,
        "kind": Kind,
        "name": String,
        "commit": Id,
        "seq": Int32,  # of that commit
        "date": Time,
        "main": Boolean,  # it is the main line
        "prerelease": Boolean,
        "ships": Boolean,  # a release, and neither an alias of one nor a mere marker
        "version": Int32,  # its place in the order of versions
        "previous": Id,  # its package's release before it, or for a branch the latest
        "package": Id,  # of which it is a release
        "package_name": String,
        "maintained": Boolean,  # a release branch, and neither the main line nor a feature's
    }


class Packages(Table):
    """What a family of tags releases. Most repositories have one. They are not nodes."""

    DECLARED = {
        "id": Id,
        "repository": Id,
        "name": String,
        "folders": List(String),  # that it ships; "" stands for all that no other package has
        "main": Boolean,  # it is the repository's own product
    }


class Shipments(Table):
    """For each package that a change touches, the first release in which it is in effect.

    `release` and `commit` are null until there is one. `package` is null if it cannot be told.
    A change's first row speaks for it: the main package's release, or else the earliest.
    """

    DECLARED = {
        "change": Id,
        "package": Id,
        "release": Id,
        "commit": Id,  # of the change, which that release holds
        "unknown": Boolean,  # true where `package` is null
    }


class Files(Table):
    """`path` is the latest. `exists` is null if only a text names the file."""

    DECLARED = {"id": Id, "repository": Id, "path": String, "exists": Boolean}


class Paths(Table):
    """A file's other names."""

    DECLARED = {"file": Id, "path": String, "kind": PathKind}


class Moves(Table):
    """Renames, those inside merges included."""

    DECLARED = {"commit": Id, "file": Id, "old_path": String, "path": String}


class Touches(Table):
    """The files that commits change, in commit order. A merge has none."""

    DECLARED = {
        "commit": Id,
        "seq": Int32,
        "file": Id,
        "path": String,  # as of that commit
        "status": Status,
        "added": Int32,
        "deleted": Int32,
    }


class Hunks(Table):
    """Each version of each file, in commit order, with the lines that tell it from the one before.

    A merge makes a version only where it differs from all its parents, and has a row for each.
    """

    DECLARED = {
        "version": Int32,  # counts from 0
        "seq": Int32,
        "file": Id,
        "path": String,
        "blob": String,  # the start of its name; null if the file is deleted
        "tip": Boolean,  # it is on the main line, whose tip has this content
        "added": Boolean,  # the parent had no such file
        "before": Int32,  # the parent's version; null if it has none, or that is unknown
        # Four numbers for each hunk: the first line and the number of lines that it deletes, then
        # of those that it adds. Null where lines were not compared, as in a binary file.
        "ranges": List(Int32),
    }


class Functions(Table):
    """The functions that each commit's diff edits."""

    DECLARED = {"commit": Id, "file": Id, "name": String}


class Declarations(Table):
    """The functions, methods and classes at the tip."""

    DECLARED = {
        "id": Id,
        "file": Id,
        "kind": DeclarationKind,
        "name": String,  # bare
        "label": String,  # qualified
        "parent": Id,  # the class or function that it belongs to
        "signature": String,
        "start": Int32,  # its first and last lines
        "end": Int32,
        "public": Boolean,
        "has_body": Boolean,  # if not, it is abstract, or only declared in these repositories
        "overrides": Id,  # the nearest method of the same name in a base class
        "public_name": String,  # the shortest by which users reach it
        "arrived": Id,  # the commit that first declared its name in its file; null if unknown
        "moved": Boolean,  # another file had that name before then, and has lost it
    }


class Imports(Table):
    """The files that each file includes or imports directly, at the tip."""

    DECLARED = {"file": Id, "target": Id}


class Calls(Table):
    """Who calls what at the tip: `count` times in `file`, first on `line`."""

    DECLARED = {
        "caller": Id,  # a function, or the file for code outside any
        "callee": Id,  # a function, or a class that has no constructor
        "file": Id,
        "line": Int32,
        "count": Int32,
    }


class Words(Table):
    """Each identifier or word in the text files at the tip. See graph/identifiers.py."""

    DECLARED = {"repository": Id, "word": String, "files": List(Int32)}  # rows of `Files`


class Partners(Table):
    """A file's strongest partners, and how many focused commits touched both."""

    DECLARED = {"file": Id, "partner": Id, "together": Int32}


class People(Table):
    """Each person or bot once, however many names they have."""

    DECLARED = {"id": Id, "name": String, "bot": Boolean}


class Aliases(Table):
    """Each name, address and handle, with why it belongs to that person."""

    DECLARED = {"person": Id, "alias": String, "reason": String}


class Roles(Table):
    """Every part that a person had in a commit."""

    DECLARED = {
        "commit": Id,
        "person": Id,
        "role": String,  # as written: author, committer, acked-by, mentioned...
        "relation": Role,  # what that amounts to
    }


class OwnerRules(Table):
    """The rules of each repository's CODEOWNERS file, in order."""

    DECLARED = {
        "repository": Id,
        "section": String,  # each of GitLab's sections gives a file its own owners
        "written": String,
        "pattern": String,  # the same, as a .gitignore would put it
        "excludes": Boolean,
        "owners": List(String),  # handles, teams and addresses, as written
    }


class Contributors(Table):
    """People whom a text lists without saying which commit is whose."""

    DECLARED = {"source": Id, "person": Id}


class Tickets(Table):
    """Issues, pull requests and the like. Unrelated work names a `catch_all`."""

    DECLARED = {"id": Id, "name": String, "url": String, "catch_all": Boolean}


class Work(Table):
    """The commits of each ticket, in commit order."""

    DECLARED = {"ticket": Id, "commit": Id, "tie": Tie}


class Symbols(Table):
    """Flags and APIs. `exists` and `default` hold at the tip, and need code to check."""

    DECLARED = {
        "id": Id,
        "kind": Kind,
        "name": String,
        "exists": Boolean,
        "default": String,
        "renamed_to": Id,
        "program": String,
        "occurs": Boolean,  # the code at the tip has its name, with or without a definition
    }


class Events(Table):
    """What a commit did to a flag or API. `value` is the default after it."""

    DECLARED = {"commit": Id, "symbol": Id, "action": Action, "value": String, "evidence": Evidence}


class Usages(Table):
    """The flags and APIs that each file defines or uses at the tip.

    A file has one `relation` to a symbol, and a row for each function in it that reads a flag.
    """

    DECLARED = {"file": Id, "symbol": Id, "relation": Usage, "declaration": Id}


class Mentions(Table):
    """What a message names, as `name`, at message[start:end]."""

    DECLARED = {
        "commit": Id,
        "target": Id,
        "kind": String,  # of the target
        "name": String,
        "start": Int32,
        "end": Int32,
        "action": String,  # what the text says happens to it, or else the diff shows of a flag
        "evidence": Evidence,
    }


TABLES: dict[str, type[Table]] = {
    table.NAME: table
    for table in list(globals().values())
    if isinstance(table, type) and table.__module__ == __name__
}
