"""Loads the rules in data/rules."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

__all__ = [
    "expand", "from_vendors", "included", "pattern", "read_rules", "rules", "vocabulary",
    "word_set",
]  # fmt: skip

_VENDOR_PATTERNS = ("hardware", "products", "tests", "imported")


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
    """A verbose regular expression, in which `{name}` stands for a named part of the rules."""
    return re.compile(expand(source), re.VERBOSE | re.MULTILINE)


def expand(source: str) -> str:
    """The text of a pattern, with each `{name}` replaced by that part."""
    return re.sub(r"\{([a-z_]+)\}", lambda part: f"(?:{expand(_parts()[part[1]])})", source)


def included(section: str) -> list[dict[str, Any]]:
    """The entries of a section, such as `rule`, in the files that references.toml includes."""
    topics = rules("references")["include"]
    return [entry for topic in topics for entry in rules(topic).get(section, [])]


def from_vendors(name: str) -> list[str]:
    """What each vendor in vendors.toml gives under this name."""
    return [vendor[name] for vendor in rules("vendors").values() if name in vendor]


@cache
def _parts() -> dict[str, str]:
    parts = {f"vendor_{name}": "|".join(from_vendors(name)) for name in _VENDOR_PATTERNS}
    for topic in ("tokens", *rules("references")["include"]):
        parts |= rules(topic).get("parts", {})
    return parts
