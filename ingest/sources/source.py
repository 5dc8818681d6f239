"""What every kind of source has."""

from dataclasses import dataclass, field
from typing import ClassVar

from ...graph.errors import CommitkgError
from ...graph.model import Kind

__all__ = ["Source", "SourceError"]


@dataclass(kw_only=True)
class Source:
    """A source as it was last read. Each field is stored, so a new one needs a default."""

    KIND: ClassVar[Kind]  # of its node in the graph

    name: str
    format: str  # git, or the form of a text
    location: str | None  # a path, or a URL with no credentials
    fingerprint: str = ""  # if this is unchanged, there is nothing to read
    read_by: str = ""  # the stamp of the commitkg that read it
    state: str = ""  # the name of the folder that holds its tables
    commits: int = 0
    notes: list[str] = field(default_factory=list)
    url: str | None = None  # the forge's page

    @property
    def id(self) -> str:
        return f"{self.KIND}/{self.name}"

    @property
    def options(self) -> str:
        """The options of `commitkg ingest` with which it was read, and with which it is updated."""
        return ""


class SourceError(CommitkgError):
    """The source at `location` cannot be read, because of `error`. The others may be."""

    def __init__(self, location: str | None, error: CommitkgError) -> None:
        super().__init__(location, error)
        self.location, self.error = location, error

    def __str__(self) -> str:
        return str(self.error)
