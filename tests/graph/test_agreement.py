"""Stories, impact and saved queries give one answer, on generated histories."""

import random
import re
from dataclasses import dataclass, field

import pytest

from commitkg.graph import KnowledgeGraph
from commitkg.ingest import ingest
from graphs import pairs, values
from histories import ADA, BEN, Repo, prose

CY = "Cyra Voss <cyra@example.org>"
BOT = "tidy[bot] <tidy[bot]@users.noreply.github.com>"
FILES = ["core/a.c", "core/b.c", "core/c.c", "tools/d.c", "tools/e.c"]


@dataclass
class Piece:
    """A change, as the generator knows it."""

    subject: str
    files: list
    author: str
    tickets: set
    shas: list = field(default_factory=list)
    reverts: list = field(default_factory=list)


def files_of(pieces):
    return sorted({name for piece in pieces for name in piece.files})


class Generated:
    """A history of direct commits, pull requests, ports, reverts, bots' work and releases."""

    def __init__(self, folder, seed):
        self.repo, self.chance = Repo(folder), random.Random(seed)
        self.pieces, self.tags, self.edits = [], [], 0
        self.requests = {}
        self.repo.commit("Start", {name: prose(name) for name in FILES})
        self.repo.git("branch", "stable")
        steps = [self.work] * 4 + [self.pull_request, self.port, self.revert, self.release] * 2
        steps += [self.port_request, self.port_request, self.revert_request]
        for step in [self.pull_request, *self.chance.choices(steps, k=26)]:
            step()
        self.repo.commit("Drop a tool", {FILES[-1]: None}, author=BEN)

    def write(self, message, files, author):
        self.edits += 1
        # Words, since a change of numbers alone would be a version bump.
        mark = "".join(self.chance.choices("abcdefgh", k=12))
        return self.repo.commit(
            message, {name: prose(name) + mark + "\n" for name in files}, author=author
        )

    def work(self, request=None):
        ticket = self.chance.choice([None, "WID-11", "WID-12", "WID-13"])
        subject = f"{ticket or 'Core'} - Improve part {self.edits}"
        files = self.chance.sample(FILES, self.chance.randint(1, 3))
        piece = Piece(
            subject, files, self.chance.choice([ADA, BEN, CY, BOT]), {ticket, request} - {None}
        )
        trailer = self.chance.choice(["", f"Acked-by: {BEN}", f"Reviewed-by: {CY}"])
        piece.shas.append(self.write(f"{subject}\n\n{trailer}\n", files, piece.author))
        self.pieces.append(piece)

    def pull_request(self):
        number = f"#{100 + self.edits}"
        self.repo.git("switch", "-qC", "topic")
        size = self.chance.randint(1, 2)
        for _ in range(size):
            self.work(number)
        self.repo.git("switch", "-q", "main")
        self.repo.git(
            "merge", "-q", "--no-ff", "-m", f"Merge pull request {number} from x/topic", "topic"
        )
        self.repo.git("branch", "-qD", "topic")
        self.requests[number] = self.repo.git("rev-parse", "HEAD"), self.pieces[-size:]

    def port_request(self):
        """A bot squashes a whole pull request onto the branch, and names its sha or its number."""
        number, (merge, pieces) = self.chance.choice(sorted(self.requests.items()))
        if all(len(piece.shas) == 1 for piece in pieces):
            self.repo.git("switch", "-q", "stable")
            picked = f"Port edit {self.edits}\n\n(cherry picked from commit {merge})\n"
            message = self.chance.choice([picked, f"[stable] Improve it (backport {number})"])
            port = self.write(message, files_of(pieces), BOT)
            for piece in pieces:
                piece.shas.append(port)
            self.repo.git("switch", "-q", "main")

    def revert_request(self):
        _, (merge, pieces) = self.chance.choice(sorted(self.requests.items()))
        if not any(piece.reverts for piece in pieces):
            message = f"Take out edit {self.edits}\n\nThis reverts commit {merge}.\n"
            revert = self.write(message, files_of(pieces), ADA)
            for piece in pieces:
                piece.reverts.append(revert)

    def port(self):
        piece = self.chance.choice(self.pieces)
        if len(piece.shas) == 1:
            self.repo.git("switch", "-q", "stable")
            message = f"{piece.subject}\n\n(cherry picked from commit {piece.shas[0]})\n"
            piece.shas.append(self.write(message, piece.files, self.chance.choice([ADA, BOT])))
            self.repo.git("switch", "-q", "main")

    def revert(self):
        piece = self.chance.choice(self.pieces)
        if not piece.reverts:
            message = f"Take out edit {self.edits}\n\nThis reverts commit {piece.shas[0]}.\n"
            piece.reverts.append(self.write(message, piece.files, ADA))

    def release(self):
        self.repo.git("switch", "-q", self.chance.choice(["main", "stable"]))
        self.repo.commit(f"Note {len(self.tags)}")
        self.tags.append(f"v1.{len(self.tags)}")
        self.repo.git("tag", self.tags[-1])
        self.repo.git("switch", "-q", "main")

    def first_release(self, piece):
        """The slow and obvious way: ask git what each tag holds."""
        for tag in self.tags:
            held = set(self.repo.git("rev-list", tag).split())
            if held & set(piece.shas) and not held & set(piece.reverts):
                return tag
        return None


@pytest.fixture(scope="module", params=range(6))
def case(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    history = Generated(folder / "widget", request.param)
    ingest([history.repo.path], folder / "graph")
    return history, KnowledgeGraph.open(folder / "graph")


def column(table, *names):
    return [] if table is None else table.select(names).rows()


def asked(kg, query, *names, **params):
    return [tuple(row[name] for name in names) for row in kg.query(query, params)]


def test_a_tickets_commits_and_files(case):
    history, kg = case
    live = set(FILES[:-1])
    for ticket in set().union(*(piece.tickets for piece in history.pieces)):
        pieces = [piece for piece in history.pieces if ticket in piece.tickets]
        work = kg.ticket_work(ticket)
        assert set(work.commits["sha"]) == {sha for piece in pieces for sha in piece.shas}
        listed = {row.commit_id.id for row in kg.query("ticket-commits", {"ticket": ticket})}
        assert listed == {*work.commits["id"], *work.merges["id"]}

        assert work.changes.height == len(pieces)
        firsts = {history.first_release(piece) for piece in pieces} - {None}
        earliest = min(firsts, key=history.tags.index, default=None)
        assert work.first_release == (earliest and f"release/widget/{earliest}")

        others = set().union(*(piece.tickets for piece in pieces)) - {ticket}
        related = column(kg.show(ticket).tables().get("related_tickets"), "ticket")
        assert {name for (name,) in related} == others

        files = {name for piece in pieces for name in piece.files}
        in_story = column(kg.show(ticket).tables()["files"], "file", "changes")
        assert {name for name, _ in in_story} == files
        assert sorted(asked(kg, "ticket-files", "file", "changes", ticket=ticket)) == sorted(
            in_story
        )
        if files & live:
            assert set(kg.impact([ticket]).tables()["start"]["file"]) == files & live


def test_the_release_that_first_shipped_a_change(case):
    history, kg = case
    in_sparql = dict(pairs(kg, "?c ck:sha ?x ; ck:change/ck:firstReleasedIn/rdfs:label ?y"))
    states = dict(pairs(kg, "?c ck:sha ?x ; ck:change/ck:state ?y"))
    for piece in history.pieces:
        sha, expected = piece.shas[0], history.first_release(piece)
        story = {fact.name: fact.value for fact in kg.show(sha).facts}
        assert in_sparql.get(sha) == expected
        assert (story.get("First shipped", "").partition(",")[0] or None) == expected
        assert story["Main line"] == states[sha]
        # Later work on the same ticket and files may be taken for a re-land.
        assert states[sha] in (("reverted", "re-landed") if piece.reverts else ("present",))
        for ticket in piece.tickets:
            changes = kg.show(ticket).tables()["changes"]
            assert (sha[:10], expected) in column(changes, "commit", "shipped")
            assert (sha[:10], expected) in asked(
                kg, "ticket-commits", "commit", "shipped", ticket=ticket
            )


def test_a_comparison_lacks_what_is_not_in_effect(case):
    history, kg = case
    lacking = set(kg.comparison("stable", "main").commits["sha"])
    for piece in history.pieces:
        assert (piece.shas[0] in lacking) == (len(piece.shas) == 1 and not piece.reverts)


def test_reviewers(case):
    _, kg = case
    for name in ("Ben Okafor", "Cyra Voss"):
        in_story = column(kg.show(name).tables().get("reviews"), "commit")
        in_sparql = values(kg, f'?c ck:reviewer/rdfs:label "{name}" ; rdfs:label ?x')
        assert sorted(commit for (commit,) in in_story) == in_sparql
    for file in FILES[:-1]:
        reviews = dict(asked(kg, "file-reviewers", "person", "reviews", file=file))
        changes = dict(asked(kg, "file-owners", "person", "changes", file=file))
        for name, *counts in column(
            kg.impact([file]).tables()["people"], "person", "commits", "reviews"
        ):
            assert counts == [changes.get(name, 0), reviews.get(name, 0)]


def test_changes_and_owners(case):
    _, kg = case
    hotspots = sorted(column(kg.hotspots().tables()["files"], "file", "changes"))
    assert hotspots == sorted(asked(kg, "hotspots", "file", "changes"))
    owners = kg.owners().tables()
    assert column(owners["people"], "person", "changes") == asked(
        kg, "people-busiest", "person", "changes"
    )
    assert "tidy[bot]" not in owners["people"]["person"]
    for file, changes in hotspots:
        in_story = column(kg.show(file).tables()["authors"], "person", "changes")
        assert in_story == asked(kg, "file-owners", "person", "changes", file=file)
        assert sum(number for _, number in in_story) == changes
    for path, owner, share in column(owners["folders"], "path", "owner", "share") + column(
        owners["files"], "path", "owner", "share"
    ):
        story = {fact.name: fact.value for fact in kg.show(path).facts}
        assert story["Owner"] == (f"{owner}, {share:.0%} of the changes" if share else owner)


def test_files_that_change_together(case):
    _, kg = case
    compared = 0
    for file in FILES[:-1]:
        in_story = dict(column(kg.show(file).tables().get("changes_with"), "file", "together"))
        assert in_story == dict(asked(kg, "file-partners", "partner", "together", file=file))
        for hit in kg.impact([file]).files:
            if hit.path in in_story:
                assert re.match(rf"in {in_story[hit.path]} of \d+ commits to ", hit.reason)
                compared += 1
    assert compared
