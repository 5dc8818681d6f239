"""What a language's own tools say of a work tree. Each module has `truth(root, *arguments)`."""

from dataclasses import dataclass


@dataclass
class Truth:
    """Paths are from the root. Only edges that start in one of `files` are judged."""

    files: set[str]
    imports: set[tuple[str, str]]
    calls: set[tuple[str, str, str]]  # the calling file, the defining file and the bare name
    callees: set[tuple[str, str]] | None = None  # if given, only calls of these are judged
