"""Make graph.tar.xz, a graph of format 1, from a made-up history.

    PYTHONPATH=tests python tests/ingest/format1/make.py COMMITKG /srv/example

COMMITKG is the command of commitkg 0.1.0, the release that wrote format 1. The archive stands for
users' graphs, so it is never made again with a later one. Only the RDF store's log is left out.
"""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from histories import BEN, Repo, prose

SETTINGS = """
[trackers.DESK]
pattern = 'desk case (\\d+)'
url = "https://desk.example/case/{number}"

[kinds]
board = '\\bboard-\\w+'

[people]
join = [["Ben Okafor", "nightowl"]]
bots = ["Tidy Helper"]
"""
PASTED = "1a2b3c4 KIT-90 - Mend the pool\n5d6e7f8 KIT-91 - Add the KIT_POOL_SIZE flag\n"


def history(path):
    repo = Repo(path)
    repo.git("remote", "add", "origin", "https://forge.example/kit/kit.git")
    repo.commit("Start", {"a.c": prose("a"), "b.c": prose("b"), "commitkg.toml": SETTINGS})
    repo.git("tag", "v1.0")
    repo.git("branch", "stable")
    trace = 'char *trace = getenv("KIT_TRACE");\n'
    repo.commit(f"KIT-10 - Add tracing\n\nReviewed-by: {BEN}", {"a.c": prose("a") + trace})
    repo.git("checkout", "-qb", "topic")
    fix = repo.commit("KIT-11 - Fix a leak (desk case 77)", {"b.c": prose("b", 1)}, author=BEN)
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge pull request #12 from ben/topic", "topic")
    repo.commit("Speed up board-zeta", {"c.c": prose("c")}, author="nightowl <owl@example.net>")
    repo.git("revert", "--no-edit", "HEAD")
    repo.commit("Move b", {"b.c": None, "d.c": prose("b", 1)}, author="Tidy Helper <t@example.org>")
    repo.git("tag", "-a", "-m", "Second", "v2.0")
    repo.commit("KIT-13 - Remove tracing", {"a.c": prose("a")})
    repo.git("checkout", "-q", "stable")
    repo.git("cherry-pick", "-x", fix)
    repo.git("tag", "v1.1")
    repo.git("checkout", "-q", "main")
    return repo


def without_machine(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return None if member.name.endswith("rdf/LOG") else member


def main(command, folder):
    repo, other = history(folder / "kit"), Repo(folder / "tool")
    other.commit("TOOL-20 - Start the tool", {"t.c": prose("t")}, author="Cy Dune <cy@example.org>")
    other.commit("TOOL-21 - Read KIT_TRACE", {"t.c": prose("t", 1) + 'getenv("KIT_TRACE");\n'})
    (folder / "tool.log").write_text(other.git("log", "-p") + "\n")
    arguments = [command, "ingest", repo.path, "tool.log", "-", "--graph", "graph"]
    subprocess.run(arguments, cwd=folder, input=PASTED, text=True, check=True)
    with tarfile.open(Path(__file__).with_name("graph.tar.xz"), "w:xz") as archive:
        archive.add(folder / "graph", "graph", filter=without_machine)


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir()
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    finally:
        shutil.rmtree(sys.argv[2])
