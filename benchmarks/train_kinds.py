"""Train the model of kinds of change, and write data/kinds.parquet.

    python benchmarks/train_kinds.py REPOSITORY...

The labels are the projects' own: the conventional types of their subjects and the types of their
changelog fragments. The model sees neither. A REPOSITORY may also be a file with the saved output
of LOG. It needs scikit-learn.
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np
import polars as pl
from polars import col
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from commitkg.graph.model import CommitKind
from commitkg.graph.schema import Touches
from commitkg.graph.table import among
from commitkg.ingest.link.earlier import Earlier
from commitkg.ingest.link.kinds.files import ChangedFiles, changed_files
from commitkg.ingest.link.kinds.guesses import features
from commitkg.ingest.link.kinds.titles import Texts, parse_titles
from commitkg.ingest.link.kinds.verdicts import STATED, judge

LOG = ["log", "--no-merges", "-n6000", "--format=%x1e%B%x1f", "--raw", "--numstat", "--no-renames"]
WEIGHTS = Path(__file__).parents[1] / "data" / "kinds.parquet"
KINDS = [
    CommitKind.FIX, CommitKind.FEATURE, CommitKind.PERFORMANCE, CommitKind.REFACTOR,
    CommitKind.DOCS, CommitKind.TEST, CommitKind.BUILD, CommitKind.DEPENDENCY, CommitKind.CHORE,
]  # fmt: skip
MIN_PROJECTS = 3  # that have a feature, so that no project's own names are learnt
MIN_COMMITS = 8
REGULARISATION = 0.15


def read_log(path: Path) -> tuple[Texts, Touches]:
    if path.is_file():
        output = path.read_bytes()
    else:
        output = subprocess.run(["git", "-C", path, *LOG], capture_output=True, check=True).stdout
    texts, touches = [], []
    for seq, record in enumerate(output.decode(errors="replace").split("\x1e")[1:]):
        message, _, listing = record.rpartition("\x1f")
        texts.append((seq, message.partition("\n")[0], message))
        rows = [line.split("\t") for line in listing.splitlines() if line]
        sizes = {row[2]: row[:2] for row in rows if len(row) == 3 and row[0].isdigit()}
        for status, name in (row for row in rows if len(row) == 2):
            added, deleted = map(int, sizes[name]) if name in sizes else (None, None)
            touches.append((None, seq, None, name, status[-1], added, deleted))
    return Texts.of_rows(texts), Touches.of_rows(touches)


def labelled(path: Path) -> pl.DataFrame:
    """The commits whose authors state their kind, with all that the model may see."""
    texts, touches = read_log(path)
    stated = judge(texts, touches, Earlier()).filter(certainty=STATED).select("seq", "kind")
    rows = parse_titles(texts).join(changed_files(touches), on="seq", how="left")
    rows = rows.join(stated, on="seq", how="left").with_columns(
        kind=pl.coalesce("kind", "fragment")
    )
    rows = rows.filter(among("kind", KINDS))
    return rows.sort("seq").with_columns(project=pl.lit(path.stem))


def with_less_evidence(commits: pl.DataFrame) -> pl.DataFrame:
    """Add copies as a text or a graph without diffs has them, and take some scopes away."""
    sizes = ["code_added", "code_deleted", "test_added", "test_deleted"]
    files = [name for name in ChangedFiles.COLUMNS if name != "seq"]
    rows = pl.concat(
        [commits, commits[::5].drop(sizes), commits[1::4].drop(files)], how="diagonal"
    ).with_columns(seq=pl.int_range(pl.len(), dtype=pl.Int32))
    return rows.with_columns(scope=pl.when(col("seq") % 2 == 0).then("scope"))


def train(commits: pl.DataFrame) -> pl.DataFrame:
    commits = with_less_evidence(commits)
    found = features(commits).join(commits.select("seq", "project"), on="seq")
    common = (col("project").n_unique() >= MIN_PROJECTS) & (pl.len() >= MIN_COMMITS)
    names = found.group_by("name").agg(common=common).filter("common").sort("name")
    found = found.join(names.with_row_index("column"), on="name")
    matrix = csr_matrix(
        (found["value"], (found["seq"], found["column"])), shape=(commits.height, names.height)
    )
    # The feature "always" is the intercept.
    model = LogisticRegression(C=REGULARISATION, fit_intercept=False, max_iter=300)
    model.fit(matrix, commits["kind"].to_numpy())
    weights = np.round(model.coef_, 2).astype(np.float32)
    return names.select("name").hstack(
        pl.DataFrame(dict(zip(model.classes_, weights, strict=True)))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    commits = pl.concat(map(labelled, parser.parse_args().repositories))
    weights = train(commits)
    weights.write_parquet(WEIGHTS, compression_level=19)
    print(f"{commits.height:,} commits, {weights.height:,} features")


if __name__ == "__main__":
    main()
