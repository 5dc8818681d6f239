"""One name and address, taken apart into what can be compared."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cached_property, lru_cache
from importlib.resources import files

from ....graph.model import Role
from .mailmap import Proper

__all__ = ["FIRST_NAMES", "PLAIN", "TRAILER_ROLES", "Identity", "words_of"]

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f'’]")
_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae"})
_TAIL = re.compile(r" (via |on github|\| ).*", re.IGNORECASE)
_NICKNAME = re.compile(r'\([^()]*\)|"[^"]*" ')
_UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7af]{3}")  # Chinese, Japanese, Korean
_MACHINE = re.compile(r"[^.]*$|localhost|.*\.(local|localdomain|\(none\))$")
_INITIAL = re.compile(r"^[a-z]{2,}\.([a-z])\.[a-z]{2,}@")
_GITHUB = "users.noreply.github.com"


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """The words of a text, without case or accents."""
    text = text.casefold()
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).translate(_LETTERS)
    return tuple(_WORD.findall(unicodedata.normalize("NFC", text).replace("'", "")))


def _squashed(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(text.replace(" ", "") for text in texts)


_DATA = tomllib.loads(files("commitkg.data").joinpath("people.toml").read_text("utf-8"))
_GENERIC = _squashed(_DATA["generic"])
_TITLES, _MACHINE_WORDS = frozenset(_DATA["titles"]), frozenset(_DATA["machine_words"])
_BOT = re.compile(rf"\b({'|'.join(_DATA['bot_words'])})\b")
FIRST_NAMES = frozenset(_DATA["first_names"].split())
TRAILER_ROLES = {key: Role(role) for role, keys in _DATA["trailers"].items() for key in keys}
PLAIN = _GENERIC | _squashed(_DATA["plain_mailboxes"])


class Identity:
    """A name and an address that appear together. A generic part, such as `root`, is empty."""

    def __init__(
        self, name: str, email: str, proper: Proper, repository: str, sure: bool, imported: bool
    ) -> None:
        self.recorded = (name, email)
        self.proper, self.repository = proper, repository  # a .mailmap's entry, and whose it is
        self.sure = sure
        self.imported = imported  # the name is a login in another version control system
        self.uses = 0
        self.places: set[str | None] = set()  # its repositories, and None for a text
        self.name, self.email = proper.name or name, proper.email or email
        self.login = self.name[1:].lower() if self.name.startswith("@") else ""  # on GitHub
        self.name = self.name.removeprefix("@")
        self._read_address(self.email or self.name)
        self._read_name("" if re.search(r"\w@\w", self.name) else self.name)

    def __str__(self) -> str:
        name, email = self.recorded
        return f"{name} <{email}>".strip() if email else name

    @property
    def aliases(self) -> list[str]:
        """Each name, address and handle, as written."""
        name, email = self.recorded
        login = self.email.rpartition("@")[0].rpartition("+")[2] if self.login else ""
        return [a for a in (self.name, self.email, name.removeprefix("@"), email, login) if a]

    @cached_property
    def spellings(self) -> set[str]:
        """Every way that a user may refer to it, without case."""
        return {s.casefold() for s in (*self.aliases, str(self), f"{self.name} <{self.email}>")}

    def _read_address(self, email: str) -> None:
        """Set `address` and `organisation` (its domain, unless anyone can have one there)."""
        local, _, domain = email.lower().rpartition("@")
        self.account = ""  # GitHub's number, which outlasts a login
        if domain == _GITHUB:
            self.account, _, local = local.rpartition("+")
            self.login = local
        self.mailbox = "".join(words_of(local.partition("+")[0]))
        if domain in ("gmail.com", "googlemail.com"):
            local, domain = self.mailbox, "gmail.com"
        usable = self.mailbox and self.mailbox not in _GENERIC and not _MACHINE.match(domain)
        self.address = f"{local}@{domain}" if usable else ""
        public = domain.partition(".")[0] in _DATA["public_domains"]
        self.organisation = domain if usable and not public else ""

    def _read_name(self, name: str) -> None:
        """Set `words` (first name first), and `handle` if they are not a `full` name."""
        name = _TAIL.sub("", name)
        if not self.proper.name:  # where .mailmap adds a remark, it tells namesakes apart
            name = _NICKNAME.sub(" ", name).strip() or name
        last, comma, first = name.partition(",")
        words = words_of(f"{first} {last}" if comma else name)
        self.bot = self._is_bot(name, words)
        if "".join(words) in _GENERIC:
            words = ()
        self.words = tuple(word for word in words if len(word) > 1 and word not in _TITLES)
        middle = _INITIAL.findall(self.email.lower())
        self.initials = "".join([word for word in words if word not in self.words] or middle)
        spaced = len(self.words) > 1 and (" " in name or bool(comma))
        self.full = spaced or bool(_UNSPACED.fullmatch(name[:3]))
        self.handle = "" if self.full or " " in name else "".join(words)

    def _is_bot(self, name: str, words: tuple[str, ...]) -> bool:
        if name.endswith(("[bot]", "Bot")) and " " not in name:
            return True
        if len(words) == 2 and words[0] in FIRST_NAMES and " " in name and "ci" not in words:
            return False  # Bot is a surname too
        return (
            bool(_BOT.search(" ".join(words)))
            or (bool(words) and _MACHINE_WORDS.issuperset(words) and words != ("travis",))
            or self.email.lower() in _DATA["bot_addresses"]
        )
