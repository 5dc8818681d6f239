"""A diff is cut into one row for each file."""

import pytest

from commitkg.ingest.sources.git.patches import split_patches
from histories import prose


@pytest.mark.parametrize("flags", [[], ["--no-prefix"]])
def test_split_patches(repo, flags):
    repo.commit("One", {"t/a.sh": prose("a"), "old.c": prose("o"), "gone é.c": prose("g")})
    repo.commit(
        "Two",
        {
            "t/a.sh": prose("a", 1),
            "old.c": None,
            "new.c": prose("o"),
            "gone é.c": None,
            "b in": "\0",
        },
    )
    rows = split_patches(repo.git("show", "-M", *flags)).select("path", "old_path", "status").rows()
    assert rows == [
        ("b in", None, "A"),
        ("gone é.c", None, "D"),
        ("new.c", "old.c", "R"),
        ("t/a.sh", None, "M"),
    ]
