"""The APIs that differ between two refs, against listings by a language's own tools.

    python benchmarks/apis.py LANGUAGE REPOSITORY OLD NEW OLD_INPUT NEW_INPUT [ARGUMENT...]

LANGUAGE names a module of benchmarks/listings/, which says what its input is and is given the
further arguments. A difference is `added`, `removed` or `changed`, with a bare name and that of its
class. A class that comes or goes stands for its members.
"""

import argparse
import importlib
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from listings import Listing
from structure import report

from commitkg.graph.cache import Cache
from commitkg.ingest.live.apis import compare_apis
from commitkg.ingest.sources.git.command import Git

Difference = tuple[str, str, str]


def last_part(name: str) -> str:
    return re.split(r"\.|::", name)[-1]


def lacking(one: Listing, other: Listing) -> Iterator[str]:
    for name, entry in one.items():
        if entry.listed and name not in other and (not entry.owner or entry.owner in other):
            yield name


def listed_differences(old: Listing, new: Listing) -> set[Difference]:
    both = {name: (old[name], new[name]) for name in old.keys() & new.keys()}
    changed = [
        name
        for name, (before, after) in both.items()
        if (before.listed or after.listed)
        and None not in (before.signature, after.signature)
        and before.signature != after.signature
    ]
    names = {"removed": lacking(old, new), "added": lacking(new, old), "changed": changed}
    return {
        (what, last_part((old | new)[name].owner), last_part(name))
        for what, own in names.items()
        for name in own
    }


def found(
    repository: Path, old: str, new: str, owners: set[str], *, types: bool
) -> set[Difference]:
    """`owners` are the names of classes, to tell a member from what a module holds."""
    git = Git(repository)
    shas = [git.text("rev-parse", f"{ref}^{{commit}}") for ref in (old, new)]
    with tempfile.TemporaryDirectory() as folder:
        rows = compare_apis(git, *shas, Path(folder), Cache(Path(folder)))
    assert rows is not None, "the repository lacks some files"
    differences = set()
    for what, kind, name in rows.drop_nulls("what")["what", "kind", "name"].rows():
        *_, outer, bare = ["", *re.split(r"\.|::", name)]
        if types or kind != "class":
            differences.add((what, outer if kind == "method" or outer in owners else "", bare))
    return differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("repository", type=Path)
    parser.add_argument("refs", nargs=2)
    parser.add_argument("inputs", nargs=2, type=Path)
    parser.add_argument("arguments", nargs="*")
    parser.add_argument("--errors", type=int, default=0, help="show so many of each sort")
    options = parser.parse_args()
    tool = importlib.import_module(f"listings.{options.language}")
    old, new = (tool.listing(path.resolve(), *options.arguments) for path in options.inputs)
    owners = {last_part(entry.owner) for entry in (old | new).values() if entry.owner}
    start = time.process_time()
    ours = found(options.repository, *options.refs, owners, types=options.language != "c")
    title = f"{options.repository.name} {' to '.join(options.refs)}"
    print(f"{title}: {time.process_time() - start:.1f} CPU s")
    report("differences", ours, listed_differences(old, new), options.errors)


if __name__ == "__main__":
    main()
