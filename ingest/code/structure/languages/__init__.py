"""The languages. To add one, write its query in data/syntax/ and its resolver here, and list it."""

from ..resolver import Resolver
from .c import CResolver
from .go import GoResolver
from .java import JavaResolver
from .javascript import JavaScriptResolver
from .python import PythonResolver
from .rust import RustResolver

__all__ = ["RESOLVERS"]

RESOLVERS: list[type[Resolver]] = [
    CResolver,
    GoResolver,
    JavaResolver,
    JavaScriptResolver,
    PythonResolver,
    RustResolver,
]
