"""`commitkg sample`."""

from pathlib import Path
from typing import Annotated

import typer

__all__ = ["sample"]


def sample(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Write the git repository of a made-up project, to try commitkg on."""
    from ...data.sample import write_sample

    print(write_sample(folder))
