"""Steps that run only on the rows which the last run lacked."""

from types import SimpleNamespace

import polars as pl

from commitkg.graph.table import Table
from commitkg.ingest.link.earlier import Earlier


class Lengths(Table):
    DECLARED = {"seq": pl.Int32, "length": pl.Int32}


def run(last, folder, *words):
    """The lengths of the words, and the words that had to be measured."""
    measured = []

    def measure(rows):
        measured.extend(rows["word"])
        return Lengths.of(rows.with_columns(length=pl.col("word").str.len_chars()))

    earlier = Earlier(last and SimpleNamespace(path=last))
    lengths = earlier.recall(Lengths, pl.DataFrame({"word": words}).with_row_index("seq"), measure)
    folder.mkdir()
    earlier.save(folder)
    return lengths.rows(), measured


def test_results_follow_their_rows_to_other_places(tmp_path):
    run(None, tmp_path / "one", "wick", "oil", "wick")
    lengths, measured = run(tmp_path / "one", tmp_path / "two", "lantern", "wick", "wick")
    assert (lengths, measured) == ([(0, 7), (1, 4), (2, 4)], ["lantern"])
    assert run(tmp_path / "two", tmp_path / "three", "oil", "wick")[1] == ["oil"]


def test_damaged_results_are_worked_out_again(tmp_path):
    run(None, tmp_path / "one", "wick")
    next((tmp_path / "one").iterdir()).write_bytes(b"damaged")
    assert run(tmp_path / "one", tmp_path / "two", "wick") == ([(0, 4)], ["wick"])
