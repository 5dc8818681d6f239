"""Repositories' URLs: telling one from a path, and keeping its credentials secret."""

import os
import re
from urllib.parse import unquote

__all__ = ["forge_url", "is_ambiguous", "is_url", "redact", "without_credentials"]

_HOST = r"(?:[\w.-]+|\[[\w:.%]+\])"
_DOTTED_HOST = r"[\w-]+(?:\.[\w-]+)+"
_SCHEME = r"(?i:(?!file:)[a-z][a-z0-9+]{2,11}://|https?:/)"
# As git reads a URL: the user part cannot reach past the first /, ? or #.
_URL = re.compile(
    rf"(?P<scheme>{_SCHEME})(?:(?P<user>[^/?#]*)@)?(?P<host>{_HOST}(?::\d*)?)"
    r"(?P<path>/[^?]*)?(?:[?#].*)?",
    re.S,
)
_SCP_LIKE = re.compile(rf"(?!(?i:https?|file):|\w:)(?:[\w.-]+@)?{_HOST}:(?!:)")
_LOGIN_WITH_NO_SCHEME = re.compile(r"^[\w.-]+:[^/\\]+@(?=[\w.-]+[:/])")
_AT_A_HOST = re.compile(rf"@(?:{_DOTTED_HOST}|localhost)(?::\d+)?/")


def is_url(source: str) -> bool:
    """Whether git would fetch from it: `scheme://...` or `[user@]host:path`, and no local path."""
    if os.path.exists(source) or _LOGIN_WITH_NO_SCHEME.match(source):
        return False
    return bool(re.match(r"[a-z+]{3,12}://", source) or _SCP_LIKE.match(source))


def without_credentials(url: str) -> str:
    """The URL less its query and its secret user part. An ssh login name stays."""
    if parts := _URL.fullmatch(url):
        login = (parts["user"] or "").partition(":")[0]
        user = f"{login}@" if login and "ssh" in parts["scheme"] else ""
        return parts["scheme"] + user + parts["host"] + (parts["path"] or "")
    if scheme := re.match(_SCHEME, url):  # malformed, perhaps by a password that holds a /
        return scheme[0] + url[scheme.end() :].rpartition("@")[2].partition("?")[0]
    return _LOGIN_WITH_NO_SCHEME.sub("", url)


def is_ambiguous(url: str) -> bool:
    """Whether what git takes for the host and path may be a password with a /, ? or # in it."""
    parts = _URL.fullmatch(url)
    if parts is None:
        return "@" in url and bool(re.match(_SCHEME, url))
    if parts["user"] is None and re.fullmatch(_DOTTED_HOST, parts["host"]):
        return False
    return bool(_AT_A_HOST.search(url, parts.end("host")))


def redact(text: str, url: str = "") -> str:
    """A message that is safe to show: with no credentials of `url`, or of any URL in it."""
    if url:
        text = text.replace(url, _shown(url))
    if (parts := _URL.fullmatch(url)) and ":" in (parts["user"] or ""):
        for user in (parts["user"], unquote(parts["user"])):  # ssh prints it with no scheme
            text = text.replace(f"{user}@", "")
    return re.sub(rf"\b{_SCHEME}\S*[^\s':.,)]", lambda found: _shown(found[0]), text)


def _shown(url: str) -> str:
    if is_ambiguous(url):
        return f"{url.partition(':')[0]}://...@{url.rpartition('@')[2].partition('?')[0]}"
    return url if "://...@" in url else without_credentials(url)


def forge_url(remote: str | None) -> str | None:
    """One spelling for all the URLs of a repository, which is not always a page on the web."""
    found = re.fullmatch(
        r"(?:https?://([\w.:-]+)/"
        r"|(?:ssh|git)://(?:[\w.-]+@)?([\w.-]+)(?::\d+)?/"
        r"|[\w.-]+@([\w.-]+):/?"
        rf"|({_DOTTED_HOST}):/?)"
        r"(?P<path>[\w.~@%/-]+?)(?:\.git)?/?",
        remote or "",
    )
    return found and f"https://{found[1] or found[2] or found[3] or found[4]}/{found['path']}"
