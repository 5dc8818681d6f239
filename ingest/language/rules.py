"""Loads the rules in data/rules."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

__all__ = ["pattern", "read_rules", "rules", "vocabulary", "word_set"]


def read_rules(name: str) -> str:
    """The text of one file of rules."""
    return files("commitkg.data").joinpath("rules", name).read_text(encoding="utf-8")


@cache
def rules(topic: str) -> dict[str, Any]:
    """The rules of one topic."""
    return tomllib.loads(read_rules(f"{topic}.toml"))


@cache
def word_set(topic: str, name: str) -> frozenset[str]:
    """A list of words, which the rules write as one string."""
    return frozenset(rules(topic)[name].split())


@cache
def vocabulary(name: str) -> frozenset[str]:
    """A list of words that the trainer wrote."""
    return frozenset(read_rules(f"{name}.txt").split())


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A verbose regular expression, in which `{name}` stands for a part from tokens.toml."""
    return re.compile(_expand(source), re.VERBOSE | re.MULTILINE)


def _expand(source: str) -> str:
    parts = rules("tokens")["parts"]
    return re.sub(r"\{([a-z]+)\}", lambda part: f"(?:{_expand(parts[part[1]])})", source)
