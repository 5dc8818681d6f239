"""The languages. To add one, write its query in data/syntax/ and its resolver here, and list it."""

from ..resolver import Resolver
from .c import CResolver
from .go import GoResolver
from .java import JavaResolver
from .python import PythonResolver

__all__ = ["RESOLVERS"]

RESOLVERS: list[type[Resolver]] = [
    CResolver,
    GoResolver,
    JavaResolver,
    PythonResolver,
]
