"""Compares the options found in one revision with those in the program's own help text.

    program --help > help.txt
    python benchmarks/options.py REPOSITORY REVISION help.txt [--sample 10]

A help text leaves out aliases, hidden options and other programs, so it cannot give the precision.
`--sample` draws options at random for labelling, each with the file that defines it.
"""

import argparse
import re
from pathlib import Path

import polars as pl

from commitkg.graph.table import TableSet
from commitkg.ingest.code.readers import outline_keys
from commitkg.ingest.code.structure.outline import Extent
from commitkg.ingest.layers.outlines import outline_tables
from commitkg.ingest.link.options.tip import options_of
from commitkg.ingest.parsing import read_outlines
from commitkg.ingest.schema import Tree
from commitkg.ingest.sources.git.command import Git
from commitkg.ingest.sources.git.objects import read_tree
from commitkg.ingest.tip_state import scan_tip

# Most parsers add these by themselves.
BUILT_IN = {"--help", "--version"}


def listed(help_text: str) -> set[str]:
    """The long options that begin a line of a help text, before their description."""
    names = set()
    for line in re.sub(r"\x1b\[[0-9;]*m", "", help_text).splitlines():
        if re.match(r"\s{0,8}[-+]", line):
            head = re.split(r"\s{2,}+(?!-)|\t| [A-Z][a-z]+ ", line.strip())[0]
            names |= set(re.findall(r"(?:^|[ ,|/])--(?:\[no-\])?([A-Za-z0-9][\w.-]*\w)", head))
    return {f"--{name}" for name in names} - BUILT_IN


def definitions(repository: Path, revision: str) -> pl.DataFrame:
    """The flags that a revision defines."""
    git = Git(repository)
    tree = read_tree(git, revision)
    keys = tree.select(outline_keys()).to_series().drop_nulls()
    parsed = outline_tables(read_outlines(git, dict.fromkeys(keys, Extent.OPTIONS)))
    found = options_of(repository.name, TableSet({Tree: tree}) | parsed | scan_tip(git, tree))
    return found.filter(kind="flag", relation="defines", sure=True).drop_nulls("name")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("revision")
    parser.add_argument("help_text", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    args = parser.parse_args()

    truth = listed(args.help_text.read_text(errors="replace"))
    options = definitions(args.repository, args.revision).filter(
        pl.col("name").str.starts_with("-")
    )
    options = options.sort("name", "path").unique("name", keep="first", maintain_order=True)
    found = set(options["name"]) - BUILT_IN
    print(f"{len(truth & found)} of {len(truth)} found, and {len(found - truth)} others")
    print("missing:", *sorted(truth - found))
    sample = options.sample(min(args.sample, options.height), seed=0)
    for name, path in sample.select("name", "path").iter_rows():
        print(name, "listed" if name in truth else path)


if __name__ == "__main__":
    main()
