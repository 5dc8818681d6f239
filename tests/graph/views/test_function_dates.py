"""When a function came, and what is said where that cannot be told."""

from commitkg.graph.views.stories import show
from histories import prose
from reports import fact, short


def names(story):
    return {line.name for line in story.facts}


def test_a_function_is_dated_by_its_name_and_not_by_the_first_hunk_that_names_it(repo, build):
    body = " {\n  return size;\n}\n"
    first = repo.commit("Cut", {"lib/wick.js": "module.exports = function trimWick(size)" + body})
    repo.git("tag", "v1.0")
    repo.commit("Use modules", {"lib/wick.js": "export default function trimWick(size)" + body})
    repo.git("tag", "v2.0")
    story = show(build(repo).snapshot, "trimWick")
    assert fact(story, "First seen").startswith(short(first))
    assert fact(story, "First shipped") == "v1.0"


def test_a_move_is_not_the_beginning_of_a_function(repo, build):
    code = "def _trim_wick():\n    pass\n"
    repo.commit("Start", {"lamp/a.py": code + prose("a"), "lamp/b.py": "x = 1\n"})
    moved = repo.commit("Move it", {"lamp/a.py": prose("a"), "lamp/b.py": "x = 1\n" + code})
    story = show(build(repo).snapshot, "_trim_wick")
    assert fact(story, "In its file since").startswith(short(moved))
    assert not {"First seen", "By", "First shipped"} & names(story)


def test_a_method_is_not_dated_by_a_namesake_in_its_file(repo, build):
    wick, oil = (
        f"class {name}:\n    def _burn(self):\n        pass\n" for name in ("Wick", "_Oil")
    )
    repo.commit("Start", {"lamp/a.py": wick})
    added = repo.commit("Add oil", {"lamp/a.py": wick + oil})
    snapshot = build(repo).snapshot
    assert not {"First seen", "First shipped"} & names(show(snapshot, "_Oil._burn"))
    assert fact(show(snapshot, "_Oil"), "First seen").startswith(short(added))
