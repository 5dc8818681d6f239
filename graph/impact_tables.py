"""The tables that `impact` adds to a snapshot, so that a question has little text to read.

They repeat what other tables hold, as numbers and as words that are already split.
"""

from collections.abc import Callable, Sequence

import polars as pl
from polars import Boolean, Int32, List, String, UInt32, col

from .identifiers import plain
from .model import Status
from .paths import is_build, is_document, is_header, is_test, without_test_affix
from .schema import Commits, Files, Functions, Messages, Touches
from .table import Table, TableSet, among

__all__ = [
    "FILE_SORTS", "INDEXED", "MainTouches", "MessageWords", "PathParts", "RecentEdits",
    "impact_tables", "message_words", "path_parts", "prose", "recent_edits", "singular", "words",
]  # fmt: skip

INDEXED = 3300  # how many of each repository's latest commits have their words stored
LENGTH = 1000  # how many characters of a message are read
# The sorts of file that the ranker tells apart.
FILE_SORTS = {"test": is_test, "document": is_document, "header": is_header, "build": is_build}

_TRAILER = r"(?m)^[A-Za-z-]+-(?i:by|id|to):.*$"
# A word keeps its inner dots and hyphens, so that a ticket or a file's name stays whole.
_WORD = r"#?[0-9A-Za-z_\x{80}-\x{10FFFF}]+(?:[.-][0-9A-Za-z_]+)*"
_HUMP = "[A-Z]?[a-z]+|[A-Z]+|[0-9]+"


class MainTouches(Table):
    """The `Touches` of the main lines, in order of commit and then of path."""

    DECLARED = {
        "seq": Int32,
        "file": Int32,  # a row of `Files`
        "path": Int32,  # a row of `PathParts`
        "deletes": Boolean,
        "repeats": Boolean,  # an earlier commit of the same change touches the file too
        "lines": Int32,  # how many it adds and deletes
        "author": UInt32,  # equal for commits whose headers have the same name
    }


class PathParts(Table):
    """Each path that a file has had, with the parts that related paths share."""

    DECLARED = {
        "path": String,
        "name": String,
        "stem": String,
        "twin": String,  # what a file has in common with its header and its test
        "extension": String,
        "folder": String,
        "parent": String,  # of the folder
        "top": String,  # the outermost folder
        "identifier": String,  # by which code would name the file
        "stem_words": List(String),
        "folder_words": List(String),
        **dict.fromkeys(FILE_SORTS, Boolean),
    }


class MessageWords(Table):
    """The commits whose messages have a word, and those whose subjects do. Each is a `seq`.

    A word may have several rows, for different commits.
    """

    DECLARED = {"word": String, "messages": List(Int32), "subjects": List(Int32)}


class RecentEdits(Table):
    """The `Functions` of some commits, with `file` as a row of `Files` and `name` as a word."""

    DECLARED = {"seq": Int32, "file": Int32, "name": String}


def impact_tables(tables: TableSet, earlier: Callable[[type[Table]], pl.DataFrame]) -> TableSet:
    """`earlier` gives a table of the last snapshot, or an empty one. What still holds is kept."""
    commits, files = tables[Commits], tables[Files]
    paths = pl.concat([files["path"], tables[Touches]["path"].unique()]).unique().sort()
    touches = _main_touches(tables[Touches], commits, files, paths)
    repository = files["repository"].rank("dense").gather(touches["file"])
    seqs = touches.select("seq", repository).unique(maintain_order=True)
    seqs = seqs.group_by("repository").tail(INDEXED)["seq"].unique().sort()
    recent = commits.select("seq", commit="id")[seqs]
    known = earlier(PathParts).filter(among("path", paths))
    new = paths.filter(~paths.is_in(known["path"].implode()))
    return TableSet(
        {
            MainTouches: touches,
            PathParts: pl.concat([known, path_parts(new)]).sort("path") if len(new) else known,
            MessageWords: _updated_words(tables[Messages], recent, earlier),
            RecentEdits: recent_edits(tables[Functions], files, recent),
        }
    )


def _main_touches(
    touches: Touches, commits: Commits, files: Files, paths: pl.Series
) -> MainTouches:
    """`paths` is sorted."""
    # The header's name is used, since later commits can change who is known to be one person.
    name = col("recorded_author").str.split_exact("<", 1).struct[0]
    author = pl.coalesce(name.str.strip_chars_end(" ").str.to_lowercase(), "id")
    about = commits.select(
        main=col("main").fill_null(True),
        change=col("change").hash(),
        author=(author.hash() // 2**32).cast(UInt32),
    )
    rows = touches.select(
        "seq",
        file=_row_in("file", files["id"]),
        path=_row_in("path", paths),
        deletes=col("status").eq_missing(Status.DELETED),
        lines=(col("added") + col("deleted")).fill_null(0),
    )
    rows = rows.hstack(about[rows["seq"]]).filter("main")
    rows = rows.sort(col("seq").cast(pl.Int64) * len(paths) + col("path"))
    first = (col("change") // 2 + col("file").cast(pl.UInt64)).is_first_distinct()
    return MainTouches.of(rows.with_columns(repeats=~first))


def _row_in(column: str, values: pl.Series) -> pl.Expr:
    return col(column).cast(pl.Enum(values)).to_physical().cast(Int32)


def path_parts(paths: Sequence[str] | pl.Series) -> PathParts:
    path, name, stem, folder = map(col, ("path", "name", "stem", "folder"))
    parts = pl.DataFrame({"path": paths}, {"path": String})
    parts = parts.with_columns(name=_after_last(path, "/"))
    parts = parts.with_columns(folder=_folder_of(path), stem=name.str.replace(r"(.)\.[^.]*$", "$1"))
    parts = parts.with_columns(
        name=singular(name),
        stem=singular(stem),
        twin=singular(without_test_affix(stem.str.replace(r"(.)\..*", "$1"))),
        extension=_after_last(name, ".").str.to_lowercase(),
        parent=_folder_of(folder),
        top=folder.str.split("/").list.first(),
        identifier=plain(stem),
        stem_words=_word_lists(parts["stem"]),
        folder_words=_word_lists(parts["folder"]),
        **{sort: is_sort(path) for sort, is_sort in FILE_SORTS.items()},
    )
    return PathParts.of(parts)


def _after_last(text: pl.Expr, mark: str) -> pl.Expr:
    return text.str.split(mark).list.last()


def _folder_of(path: pl.Expr) -> pl.Expr:
    return path.str.strip_suffix(_after_last(path, "/")).str.strip_suffix("/")


def _word_lists(texts: pl.Series) -> pl.Series:
    """The words of each text, as a list."""
    found = words(texts.unique())
    lists = found.group_by("text").agg(col("word").sort())
    rows = texts.to_frame("text").join(lists, "text", "left", maintain_order="left")
    return rows["word"].fill_null([])


def _updated_words(
    messages: Messages, commits: pl.DataFrame, earlier: Callable[[type[Table]], pl.DataFrame]
) -> pl.DataFrame:
    """New commits get rows of their own, until too many of the earlier ones are out of date."""
    stored = earlier(MessageWords)
    seqs = stored["messages"].explode(empty_as_null=False).unique()
    unneeded = len(seqs) - seqs.is_in(commits["seq"].implode()).sum()
    in_place = (seqs < len(messages)).all() and earlier(Messages)[seqs].equals(messages[seqs])
    if not in_place or unneeded > INDEXED // 10:
        return message_words(messages, commits)
    return pl.concat([stored, message_words(messages, commits.filter(~among("seq", seqs)))])


def message_words(messages: Messages, commits: pl.DataFrame) -> MessageWords:
    """The words of some `commits`, each of which has its `seq`."""
    rows = messages[commits["seq"]].with_columns(commits["seq"])
    lines = prose(col("message")).str.splitn("\n", 2).struct.rename_fields(["subject", "body"])
    rows = rows.select("seq", lines.struct.unnest())
    # Most pieces between spaces occur many times, so each is searched for words only once.
    pieces = pl.concat(
        rows.select(
            place=2 * col("seq") + in_subject,
            text=col(part).str.replace_all("\n", " ", literal=True).str.split(" "),
        )
        for part, in_subject in (("subject", 1), ("body", 0))
    )
    pieces = pieces.explode("text").group_by("text").agg("place")
    uses = words(pieces["text"]).join(pieces, "text").select("word", "place").explode("place")
    seq = col("place") // 2
    lists = uses.group_by("word").agg(messages=seq, subjects=seq.filter(col("place") % 2 == 1))
    return MessageWords.of(
        lists.with_columns(col("messages", "subjects").list.unique().list.sort()).sort("word")
    )


def recent_edits(functions: Functions, files: Files, commits: pl.DataFrame) -> RecentEdits:
    """The edits of some `commits`, each of which has its `seq` and its id in `commit`."""
    rows = functions.join(commits, "commit").select(
        "seq",
        file=_row_in("file", files["id"]),
        name=singular(_after_last(_after_last(col("name"), ":"), ".")),
    )
    return RecentEdits.of(rows.sort(pl.all()))


def prose(message: pl.Expr) -> pl.Expr:
    """The start of a message, without its trailers."""
    return message.fill_null("").str.head(LENGTH).str.replace_all(_TRAILER, "").str.strip_chars()


def singular(word: pl.Expr) -> pl.Expr:
    """A word in lower case, and without the `s` of a plural."""
    return word.str.to_lowercase().str.strip_suffix("s")


def words(texts: pl.Series) -> pl.DataFrame:
    """Each `text` with each `word` in it, and with the parts of a word such as `maxDepth`."""
    word = col("word")
    whole = texts.to_frame("text").with_columns(word=col("text").str.extract_all(_WORD))
    whole = whole.explode("word").drop_nulls()
    compound = whole.filter(word.str.contains(".[^a-z]"))
    humps = word.str.replace_all("([A-Z])([A-Z][a-z])", "$1 $2").str.extract_all(_HUMP)
    parts = pl.concat(
        compound.with_columns(split).explode("word")
        for split in (humps, word.str.extract_all("[0-9A-Za-z_]+"))
    )
    found = pl.concat([whole, parts.filter(word.str.len_bytes() > 1)])
    return found.with_columns(singular(word)).unique()
