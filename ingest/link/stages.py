"""The tables that pass between the steps of linking, on their way to the snapshot's."""

from polars import Boolean, Int8, Int32, String

from ...graph.model import ChangeKey, CommitKind, Noise
from ...graph.schema import Touches
from ...graph.table import Id
from ..schema import Entities, Records


class OrderedCommits(Records):
    """Each commit once, oldest first and parents before children."""

    DECLARED = {"id": Id, "seq": Int32, "repository": Id, "main": Boolean, "merge": Boolean}


class DescribedCommits(OrderedCommits):
    """With what each one's message, diff and people say of it."""

    DECLARED = {
        "title": String,
        "label": String,
        "author": Id,
        "committer": Id,
        "recorded_author": String,
        "change_id": String,
        "kind": CommitKind,
        "certainty": Int8,  # of the kind
        "kind_guessed": Boolean,
        "scope": String,
        "headline": String,
        "request": Id,
        "breaking": Boolean,
        "upgrade_note": String,
        "noise": Noise,
        "files": Int32,
        "added": Int32,
        "deleted": Int32,
        "depth": Int8,
        "patch": String,
        "numeric": Boolean,
    }


class GroupedCommits(DescribedCommits):
    """With the change that each one belongs to, and whether it counts."""

    DECLARED = {"change": Id, "change_key": ChangeKey, "ranked": Boolean, "focused": Boolean}


class BlobTouches(Touches):
    """With each file's content before and after."""

    DECLARED = {"old_blob": String, "blob": String}


class CommitEntities(Entities):
    """What each commit's message names, in the order of the commits and of their text."""

    DECLARED = {"commit": Id, "seq": Int32, "repository": Id}
