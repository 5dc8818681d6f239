"""Reading the contents of files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from .command import MAX_FILE_MIB, Git, GitError, lines

__all__ = ["blob_reader", "read_blobs"]


@contextmanager
def blob_reader(git: Git) -> Iterator[Callable[[str], bytes | None]]:
    """A function that gives one blob's content as `read_blobs` would, from a git that stays."""
    with git.talk("cat-file", "--batch") as (questions, answers):

        def read(name: str) -> bytes | None:
            questions.write(lines([name]))
            questions.flush()
            header = answers.readline()
            if not header:
                raise GitError(git.path, f"unable to read {name}")
            size = header.split()[-1]
            if not size.isdigit():
                return None
            content = answers.read(int(size) + 1)[:-1]
            return content if int(size) <= MAX_FILE_MIB << 20 else None

        yield read


def read_blobs(git: Git, names: Sequence[str]) -> Iterator[bytes | None]:
    """Each blob's content, or None if it is missing or too large to be code."""
    buffer, at, skip = b"", 0, 0
    for block in git.stream("cat-file", "--batch", "--buffer", stdin=lines(names)):
        buffer, at, skip = buffer[at:] + block[skip:], 0, max(skip - len(block), 0)
        while (end := buffer.find(b"\n", at)) >= 0:
            size = buffer[at:end].rpartition(b" ")[2]
            stop = end + 1 + int(size) + 1 if size.isdigit() else end + 1
            if not size.isdigit() or int(size) > MAX_FILE_MIB << 20:
                yield None
                skip = max(stop - len(buffer), 0)
            elif stop <= len(buffer):
                yield buffer[end + 1 : stop - 1]
            else:
                break
            at = stop
