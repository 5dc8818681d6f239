"""Running git, shielded from the settings that change what it prints."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ....graph.errors import CommitkgError

__all__ = ["Git", "GitError", "lines", "without_credentials"]

MAX_FILE_MIB = 16  # git treats a larger file as binary, so it has no diff

BLOCK_BYTES = 32 << 20

_SETTINGS = {
    "core.attributesFile": os.devnull,
    "core.bigFileThreshold": f"{MAX_FILE_MIB}m",
    "core.fsmonitor": "false",
    "core.quotePath": "true",
    "color.ui": "false",
    "diff.default.binary": "auto",
    "diff.suppressBlankEmpty": "false",
    "gc.auto": "0",
    "i18n.logOutputEncoding": "UTF-8",
    "maintenance.auto": "false",
}
_ENVIRONMENT = {
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_FLUSH": "0",
    "GIT_GRAFT_FILE": f"{os.devnull}/none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
    # glibc otherwise hands memory back after each file, which costs git a tenth of its time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
# The caller's GIT_ variables that stay: credentials, transport and configuration.
_KEPT = re.compile(r"GIT_(SSH|SSL|ASKPASS|CONFIG|PROXY|HTTP|EXEC_PATH|TERMINAL|ALLOW|CEILING)")


class GitError(CommitkgError):
    """git failed in a folder, and `said` why."""

    def __init__(self, folder: Path, said: str) -> None:
        super().__init__(folder, said)
        self.folder, self.said = folder, said

    def __str__(self) -> str:
        return (
            f"git failed in {self.folder} ({self.said}). "
            "Put that right and run again; `git fsck` there looks for damage."
        )


@dataclass(frozen=True)
class Git:
    """git, run in `path`. With `objects_only`, it sees no work tree, index or attributes."""

    path: Path
    objects_only: bool = False

    def run(self, *args: str, stdin: bytes = b"", online: bool = False) -> bytes:
        return b"".join(self.stream(*args, stdin=stdin, online=online))

    def text(self, *args: str, stdin: bytes = b"") -> str:
        return self.run(*args, stdin=stdin).decode(errors="backslashreplace").removesuffix("\n")

    def stream(self, *args: str, stdin: bytes = b"", online: bool = False) -> Iterator[bytes]:
        """The output in large blocks. Only an `online` command may reach a remote."""
        env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or _KEPT.match(k)}
        env |= _ENVIRONMENT
        if not online:
            env["GIT_ALLOW_PROTOCOL"] = "none"  # for a git that predates GIT_NO_LAZY_FETCH
        if self.objects_only:
            env |= {"GIT_DIR": str(self.path), "GIT_INDEX_FILE": str(self.path / "no-index")}
        settings = [word for item in _SETTINGS.items() for word in ("-c", "=".join(item))]
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
            given.write(stdin)
            given.seek(0)
            try:
                process = subprocess.Popen(
                    ["git", "-C", str(self.path), *settings, *args],
                    stdin=given, stdout=subprocess.PIPE, stderr=errors, env=env, pipesize=1 << 20,
                )  # fmt: skip
            except FileNotFoundError:
                raise CommitkgError("git is not on the PATH. Install it and run again.") from None
            with process:
                assert process.stdout
                while block := process.stdout.read(BLOCK_BYTES):
                    yield block
            if process.returncode:
                errors.seek(0)
                said = without_credentials(" ".join(errors.read().decode(errors="replace").split()))
                cause = said[-600:] or f"it ended with status {process.returncode}"
                raise GitError(self.path, cause)


def lines(items: Iterable[str]) -> bytes:
    """Input for a command that reads one item a line."""
    return "".join(f"{item}\n" for item in items).encode(errors="surrogateescape")


def without_credentials(text: str) -> str:
    """The text, with each URL's query and secret user part removed. An ssh login name stays."""

    def clean(url: re.Match[str]) -> str:
        scheme, user, rest = url.groups("")
        login = user.rstrip("@").partition(":")[0]
        return scheme + (f"{login}@" if login and "ssh" in scheme else "") + rest

    url = r"(?i)(\b(?!file:)[a-z+]{3,12}://)(\S*@|[^/@\n]*@)?([^\s?']*)(?:\?[^\s']*)?"
    return re.sub(url, clean, re.sub(r"^[\w.-]+:[^/\\]*@", "", text))  # one with no scheme
