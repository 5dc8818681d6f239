"""What a language's own tools say of a work tree. Each module has `truth(root, *arguments)`."""

from dataclasses import dataclass, field


@dataclass
class Truth:
    """Paths are from the root. Only edges that start in one of `files` are judged."""

    files: set[str]
    imports: set[tuple[str, str]]
    calls: set[tuple[str, str, str]]  # the calling file, the defining file and the bare name
    callees: set[tuple[str, str]] | None = None  # if given, only calls of these are judged
    # If given, what the compiler saw of some files, without the branches that it left out.
    compiled: dict[str, bytes] = field(default_factory=dict)


def from_rows(output: str) -> Truth:
    """From lines that start with `file`, `function`, `import` or `call`, with tabs between."""
    rows: dict[str, set] = {"file": set(), "function": set(), "import": set(), "call": set()}
    for line in output.splitlines():
        sort, *values = line.split("\t")
        rows[sort].add(tuple(values))
    files = {path for (path,) in rows["file"]}
    return Truth(files, rows["import"], rows["call"], rows["function"] or None)
