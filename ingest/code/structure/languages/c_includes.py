"""Which file an `#include` names, where no build says what the search path is."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from ..symbols import File, shared_folders

__all__ = ["Includes"]

_INCLUDE_FOLDER = re.compile(r"(^|/)(include|includes|inc|public|api)/$")
# In angle brackets, these are the system's, even if the project has a stand-in for some platform.
_SYSTEM = re.compile(
    r"""(sys|net|netinet|netinet6|arpa|asm|bits|machine)/.*
    |(alloca|assert|ctype|dirent|dlfcn|elf|endian|err|errno|error|fcntl|features|float|fnmatch
     |getopt|glob|grp|iconv|inttypes|libgen|libintl|limits|locale|malloc|math|memory|netdb|paths
     |poll|pthread|pwd|regex|sched|search|semaphore|setjmp|signal|std\w+|string|strings|syslog
     |termios|threads|time|unistd|utime|wchar|windows|io|process)\.h""",
    re.X,
)


class Includes:
    def __init__(self, files: Sequence[File]) -> None:
        # By the file's name and its repository, and again with None for any repository.
        self._by_name: dict[tuple[str, str | None], list[File]] = defaultdict(list)
        self._by_path: dict[tuple[str, str], File] = {}
        self._found: dict[tuple[str, str, str], File | None] = {}
        for file in files:
            path = file.path.removesuffix(".in")  # a template stands for what the build makes of it
            if self._by_path.setdefault((file.repository, path), file) is file:
                for repository in (file.repository, None):
                    self._by_name[posixpath.basename(path), repository].append(file)

    def find(self, file: File, written: str) -> File | None:
        """`written` has its quotes or angle brackets."""
        key = file.repository, file.folder, written
        if key not in self._found:
            self._found[key] = self._find(file, written[1:-1], quoted=written.startswith('"'))
        return self._found[key]

    def _find(self, file: File, name: str, *, quoted: bool) -> File | None:
        beside = posixpath.normpath(posixpath.join(file.folder, name))
        if quoted and (found := self._by_path.get((file.repository, beside))):
            return found
        if _SYSTEM.fullmatch(name) and not quoted:
            return None
        name = re.sub(r"^(\.\./)+", "", posixpath.normpath(name))
        if own := self._ending_with(name, file.repository):
            return _best(own, file, name, quoted=quoted)
        # Another repository offers only what it installs, perhaps under a folder of its own.
        for ending in (name, name.partition("/")[2]):
            offered = [
                each
                for each in self._ending_with(ending)
                if each.product and each.repository != file.repository
                if _INCLUDE_FOLDER.search(_search_folder(each, ending))
                if ending == name or name.partition("/")[0].lower() in each.path.lower()
            ]
            if len(offered) == 1:
                return offered[0]
        return None

    def _ending_with(self, name: str, repository: str | None = None) -> list[File]:
        namesakes = self._by_name.get((posixpath.basename(name), repository), ())
        return [
            each for each in namesakes if f"/{each.path}".removesuffix(".in").endswith(f"/{name}")
        ]


def _search_folder(header: File, name: str) -> str:
    return header.path.removesuffix(".in").removesuffix(name)


def _best(headers: list[File], file: File, name: str, *, quoted: bool) -> File | None:
    """The likeliest to be on the search path, or none if two are as likely."""

    def rank(header: File) -> tuple[int, ...]:
        folder = _search_folder(header, name)
        is_include_folder = bool(_INCLUDE_FOLDER.search(folder))
        around = file.path.startswith(_INCLUDE_FOLDER.sub(r"\1", folder))
        return (
            is_include_folder and around and not quoted,
            around,
            shared_folders(file, header),
            header.product,
            is_include_folder,
            -folder.count("/"),
        )

    ranked = sorted(headers, key=rank, reverse=True)
    return ranked[0] if len(ranked) == 1 or rank(ranked[0]) > rank(ranked[1]) else None
