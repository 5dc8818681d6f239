"""Fixes whose messages name the commit at fault, which serve to train and to test `origin`.

A case keeps the fix's subject and diff. The rest of its message gives the answer, and is not shown.
"""

import re
from dataclasses import dataclass

from commitkg.graph import KnowledgeGraph

_NAME = r"(?:commit\s+|PR\s*)?(#\d+|[0-9a-f]{7,40})\b"
_STATEMENTS = [
    re.compile(r"^\s*fixes:\s*(?:commit\s+)?([0-9a-f]{7,40})\b", re.I | re.M),
    re.compile(
        rf"(?:regress\w*|introduced|broken?|caused)\s+(?:by|from|in|since|with)\s+{_NAME}", re.I
    ),
]
_PULL_REQUEST = re.compile(r" \((#\d+)\)$")
# A subject that may give the answer away: a revert's, or one with a sha, a number or a version.
_TELLING = re.compile(r"(?i:revert)|#\d|\b[0-9a-f]{7,40}\b|\bv?\d+\.\d")


@dataclass(frozen=True)
class Case:
    seq: int
    sha: str
    subject: str
    culprits: frozenset[str]  # shas


def find_cases(kg: KnowledgeGraph, most: int) -> list[Case]:
    """The main line's newest."""
    commits = kg.table("commits").with_columns(kg.table("messages")["message"])
    rows = commits.filter("main", merge=False).select("seq", "sha", "subject", "message").rows()
    known, cases = {}, []
    for seq, sha, subject, message in rows:
        names = [name for statement in _STATEMENTS for name in statement.findall(message)]
        culprits = frozenset(known[name[:7]] for name in names if name[:7] in known)
        bare = _PULL_REQUEST.sub("", subject)
        if culprits and not _TELLING.search(bare):
            cases.append(Case(seq, sha, bare, culprits))
        known[sha[:7]] = sha
        if request := _PULL_REQUEST.search(subject):
            known[request[1]] = sha
    return cases[::-1][:most]
