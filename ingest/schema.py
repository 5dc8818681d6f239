"""The tables of facts: what is read from one commit at a time, once, and kept.

`key` is a commit's sha or, for a record of a text, a digest of that record.
"""

from polars import Boolean, Int32, Int64, List, String

from ..graph.schema import Columns

__all__ = ["COMMITS", "CONTRIBUTORS", "EDITS", "KINDS", "MENTIONS"]

# Times are seconds since the epoch. Names and addresses are as recorded, before .mailmap.
COMMITS: Columns = {
    "key": String, "sha": String, "parents": List(String),
    "author_name": String, "author_email": String, "authored": Int64,
    "committer_name": String, "committer_email": String, "committed": Int64,
    "subject": String,  # null where a text has lost it
    "message": String,  # whole, the subject included
    "changelist": String,  # from a Perforce header that is not part of the message
}  # fmt: skip

# A file that a commit changes. `status` is A, M, D or R, and only R has an `old_path`.
EDITS: Columns = {
    "key": String, "status": String, "path": String, "old_path": String,
    "old_blob": String, "blob": String, "added": Int32, "deleted": Int32,
}  # fmt: skip

# What a message names, at message[start:end].
#
#   kind        name                   action                      value
#   ticket      ABC-1, #1, owner/r#1   fixes                       its URL, if the text gives one
#   file        as written
#   flag, api   as written             adds, removes, renames-from, renames-to, changes-default
#                                                                  the default
#   person      name or handle         the role: a trailer's key in lower case, mentioned, or
#                                      perforce-author             the address
#   commit      sha                    reverts, relands, cherry-picks, fixes
#   subject     a quoted subject       reverts, relands, fixes
#   changelist  number                 is (the commit's own), reverts, relands
#   change-id   I0123...               is, reverts
#   depot       //depot/path           edit, add, delete... from a Perforce list of files
#   review, test, hardware, and users' own kinds
#
# A mention that is not `sure` counts only if the repository's own vocabulary confirms it.
MENTIONS: Columns = {
    "key": String, "kind": String, "name": String, "start": Int32, "end": Int32,
    "action": String, "value": String, "sure": Boolean,
}  # fmt: skip

# One row for each message: fix, feature, performance, revert, version-bump... or null.
KINDS: Columns = {"key": String, "kind": String}

# People whom a text lists without saying which commit is whose.
CONTRIBUTORS: Columns = {"name": String, "email": String}
