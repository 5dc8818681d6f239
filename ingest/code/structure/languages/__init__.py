"""The languages. To add one, write its query in data/syntax/ and its resolver here, and list it."""

from ..resolver import Resolver
from .c import CResolver
from .python import PythonResolver

__all__ = ["RESOLVERS"]

RESOLVERS: list[type[Resolver]] = [
    CResolver,
    PythonResolver,
]
