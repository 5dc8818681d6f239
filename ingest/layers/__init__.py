"""The layers of facts. To add one, subclass `Layer` in a file here and list it in `LAYERS`.

It is then gathered, stored, kept up to date and forgotten like the others, and linking finds its
tables in `Facts`.
"""

from .commits import CommitLayer
from .diffs import DiffLayer
from .layer import Holdings, Layer, Layers
from .likeness import LikenessLayer
from .mentions import MentionLayer
from .outlines import OutlineLayer
from .resolved import ResolvedLayer
from .words import WordLayer

__all__ = ["LAYERS", "Holdings", "Layer", "Layers"]

LAYERS: list[type[Layer]] = [
    CommitLayer,
    DiffLayer,
    MentionLayer,
    OutlineLayer,
    ResolvedLayer,
    WordLayer,
    LikenessLayer,
]
