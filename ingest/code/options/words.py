"""The words of data/idioms/options/words.toml, and the forms that options' names take."""

import re
import tomllib
from functools import cache, lru_cache
from importlib import resources

__all__ = [
    "FOLDER", "LONG_NAME", "dashed_names", "is_bare_name", "is_prose", "is_short_name", "kebab",
    "long_names", "says",
]  # fmt: skip

FOLDER = resources.files("commitkg.data") / "idioms" / "options"

LONG_NAME = r"[A-Za-z0-9][\w.+-]*[A-Za-z0-9+]"
_BRACKETED = r"(?:<[^>]*>|\[[^\]]*\]|\{[^}]*\})(?:[^\s,|/]*[\]>.]|,\S*\])?"
_VALUE = rf"(?:[ =]?{_BRACKETED}|[ =][A-Z][A-Z_:=]*\b|=\S*|[:!*])"
_ONE = rf"(?>(?:--?(?:\[no-?\]-?)?{LONG_NAME}|-[^\s-]){_VALUE}*)"
# One option as a parser is told of it: `--out`, `-o, --out <file>`, `--dim/--no-dim`.
_DASHED = re.compile(rf"\s*!?{_ONE}(?:\s*[,|/ ]\s*!?{_ONE})*\s*")
_LONG = re.compile(rf"(?<![\w\]-])--(\[no-?\]-?)?({LONG_NAME})")
_ONE_DASH = re.compile(r"-[a-z][a-zA-Z][\w-]*[a-z0-9](?==?$)")
_BARE = re.compile(r"(?:[a-z]|[0-9]+[a-z-]{2})[A-Za-z0-9]*+(?:[._-][A-Za-z0-9]++)*")
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_MAX_NAME = 120


def dashed_names(text: str) -> list[str]:
    """The long options that a string names, if it holds nothing but one option's names."""
    if len(text) > _MAX_NAME or not text.lstrip(" !").startswith("-"):
        return []
    if "--" not in text:
        return [match[0]] if (match := _ONE_DASH.match(text)) else []
    return long_names(text) if _DASHED.fullmatch(text) else []


def long_names(text: str) -> list[str]:
    """Each `--name` in a text. `--[no-]name` is two."""
    names = []
    for negatable, name in _LONG.findall(text):
        names += [f"--{name}", f"--no-{name}"] if negatable else [f"--{name}"]
    return names


def is_bare_name(text: str) -> bool:
    """Whether a string could be a long option without its dashes, or a configuration key."""
    return 1 < len(text) < _MAX_NAME and bool(_BARE.fullmatch(text))


def is_short_name(text: str) -> bool:
    """Whether a string is one letter, with or without a dash."""
    return bool(re.fullmatch(r"-[A-Za-z0-9?]|[A-Za-z?]", text))


def is_prose(text: str) -> bool:
    """Whether a string reads like a help text."""
    return not text.startswith("-") and bool(re.search(r"[A-Za-z]{2}[,:]? [A-Za-z(]", text))


def kebab(identifier: str) -> str:
    """`maxDepth` and `max_depth` as `max-depth`."""
    return _WORD_BREAK.sub("-", identifier).replace("_", "-").strip("-").lower()


@lru_cache(maxsize=1 << 16)
def says(name: str, meaning: str) -> bool:
    """Whether an identifier has one of the words that words.toml lists under `meaning`."""
    return bool(_patterns()[meaning].search(_WORD_BREAK.sub("_", name)))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    table = tomllib.loads((FOLDER / "words.toml").read_text("utf-8"))
    return {key: re.compile(text, re.IGNORECASE | re.VERBOSE) for key, text in table.items()}
