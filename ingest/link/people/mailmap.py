"""A repository's .mailmap, read as git reads it: see gitmailmap(5)."""

import re
from typing import NamedTuple

__all__ = ["Mailmap", "Proper"]

_LINE = re.compile(r"([^<]*)<([^>]+)>(?:([^<]*)<([^>]*)>)?")


class Proper(NamedTuple):
    """What an entry puts in place of a name and an address. An empty part is left as recorded."""

    name: str = ""
    email: str = ""


class Mailmap:
    """The entries of one .mailmap."""

    def __init__(self, text: str) -> None:
        self._entries: dict[tuple[bytes, bytes], Proper] = {}
        for line in text.split("\n"):
            if line.startswith("#") or not (match := _LINE.match(line)):
                continue
            name, email, old_name, old_email = match.groups()
            name, old_name = name.strip(" \t\r"), (old_name or "").strip(" \t\r")
            if old_email is None:
                email, old_email = "", email
            key = _key(old_name, old_email)
            # Entries for a whole address add up; one for a name and an address replaces the last.
            before = Proper() if old_name else self._entries.get(key, Proper())
            self._entries[key] = Proper(name or before.name, email or before.email)

    def lookup(self, name: str, email: str) -> Proper:
        """The entry for this name and address, else the one for the address."""
        entries = self._entries
        return entries.get(_key(name, email)) or entries.get(_key("", email)) or Proper()


def _key(name: str, email: str) -> tuple[bytes, bytes]:
    # Git ignores the case of ASCII letters only, as bytes.lower does.
    return name.encode().lower(), email.encode().lower()
