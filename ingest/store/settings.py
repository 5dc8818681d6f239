"""The text of each commitkg.toml that a graph uses, kept so that it outlasts the file's folder."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from ...graph.errors import CommitkgError
from ..config import CONFIG_NAME, Config, parse_config, read_config_text
from .files import write_durably

__all__ = ["SETTINGS", "Settings"]

SETTINGS = "commitkg-settings.json"


@dataclass(frozen=True)
class Settings:
    texts: dict[str, str] = field(default_factory=dict)  # by path; a later one wins
    # The paths of files that were gone before any text was kept. Their `texts` hold what the
    # snapshot showed of them, which leaves out their patterns.
    lost: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, graph: Path) -> Self:
        try:
            return cls(**json.loads((graph / SETTINGS).read_bytes()))
        except FileNotFoundError:
            return cls()
        except (ValueError, TypeError):
            raise CommitkgError(
                f"{graph / SETTINGS} is damaged. Restore it, or delete it and ingest again where "
                f"your {CONFIG_NAME} is."
            ) from None

    def save(self, graph: Path) -> None:
        write_durably(graph / SETTINGS, json.dumps(asdict(self), indent=1).encode())

    @cached_property
    def config(self) -> Config:
        return parse_config(self.texts)

    def refreshed(self, folders: Collection[Path], *, without: Collection[Path]) -> "Settings":
        """The known files as they are now, with those of `folders` and of the current folder.

        A file that was deleted from its folder no longer counts, nor one in a folder of `without`.
        One whose whole folder is gone stays as it was.
        """
        files = {file for file in map(Path, self.texts) if file.parent not in without}
        files |= {folder / CONFIG_NAME for folder in [*folders, Path.cwd()]}
        texts, lost = {}, []
        for file in sorted(files, key=lambda file: (file.parent == Path.cwd(), file)):
            if file.is_file():
                texts[str(file)] = read_config_text(file)
            elif str(file) in self.texts and not any(file.parent.glob("*")):
                texts[str(file)] = self.texts[str(file)]
                lost += [path for path in self.lost if path == str(file)]
        return Settings(texts, lost)
