"""Running git, shielded from the settings that change what it prints."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

from ....graph.errors import CommitkgError
from .reaper import watching
from .urls import redact

__all__ = ["Git", "GitError", "lines"]

OLDEST_GIT = (2, 24)
OLDEST_GIT_FOR_URLS = (2, 29)

MAX_FILE_MIB = 16  # git treats a larger file as binary, so it has no diff

BLOCK_BYTES = 32 << 20
# A wide pipe keeps git busy. One git runs on each core, and Linux allows a user 64 MiB in all.
PIPE_BYTES = min(1 << 20, (16 << 20) // (os.cpu_count() or 1))

_SETTINGS = {
    "attr.tree": "",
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
_LACKS_OBJECT = re.compile(
    "unable to read|could not (read|fetch|parse)|bad (tree )?object|corrupt|which is missing", re.I
)


class GitError(CommitkgError):
    """git failed in a folder, and `said` why."""

    def __init__(self, folder: Path, said: str) -> None:
        super().__init__(folder, said)
        self.folder, self.said = folder, said

    @property
    def lacks_object(self) -> bool:
        """Whether the cause is an object that is missing or unreadable."""
        return bool(_LACKS_OBJECT.search(self.said))

    def __str__(self) -> str:
        failure = f"git failed in {self.folder}: {redact(self.said)[-2000:]}"
        if self.lacks_object:
            return f"{failure}. Fetch or restore what is missing; `git fsck` there lists it."
        return failure


@dataclass(frozen=True)
class Git:
    """git, run in `path`. With `objects_only`, that is a git directory, used with no work tree."""

    path: Path
    objects_only: bool = False
    stand_in: Path | None = None  # an empty git directory, through which `path`'s objects are read

    def run(self, *args: str, stdin: bytes = b"", online: bool = False) -> bytes:
        return b"".join(self.stream(*args, stdin=stdin, online=online))

    def text(self, *args: str, stdin: bytes = b"") -> str:
        return self.run(*args, stdin=stdin).decode(errors="backslashreplace").removesuffix("\n")

    def locate(self, *args: str) -> Path:
        """The path that a command prints."""
        return self.path / os.fsdecode(self.run(*args).removesuffix(b"\n"))

    def config(self) -> dict[str, str]:
        entries = (entry.partition("\n") for entry in self.text("config", "-z", "-l").split("\0"))
        return {key: value for key, _, value in entries}

    @contextmanager
    def isolated(self, *, undiffed: Sequence[str] = ()) -> Iterator["Git"]:
        """A git that sees only the objects: no settings, attributes, refs or remotes.

        No option turns off `info/attributes`, or all the settings that change a diff. It takes the
        files that match the `undiffed` globs, in upper or lower case, for binary.
        """
        objects = self.locate("rev-parse", "--git-path", "objects").absolute()
        config = f"[core]\nbare = true\nignoreCase = {bool(undiffed)}\n"
        if hashing := self.config().get("extensions.objectformat"):
            config += f"repositoryFormatVersion = 1\n[extensions]\nobjectFormat = {hashing}\n"
        with tempfile.TemporaryDirectory(prefix="commitkg-") as name:
            folder = Path(name)
            (folder / "refs").mkdir()
            (folder / "info").mkdir()
            (folder / "info/attributes").write_bytes(lines(f"{glob} -diff" for glob in undiffed))
            (folder / "HEAD").write_bytes(b"ref: refs/heads/none\n")
            (folder / "config").write_bytes(config.encode())
            yield Git(objects, stand_in=folder)

    @contextmanager
    def scratch(self) -> Iterator["Git"]:
        """From an isolated git, one that may write objects. They go to a temporary folder."""
        assert self.stand_in
        with tempfile.TemporaryDirectory(prefix="objects-", dir=self.stand_in) as name:
            alternates = Path(name, "info", "alternates")
            alternates.parent.mkdir()
            alternates.write_bytes(os.fsencode(self.path) + b"\n")
            yield Git(Path(name), stand_in=self.stand_in)

    def stream(self, *args: str, stdin: bytes = b"", online: bool = False) -> Iterator[bytes]:
        """The output in large blocks. Only an `online` command may reach a remote."""
        _check_version(online)
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
            given.write(stdin)
            given.seek(0)
            process = subprocess.Popen(
                self._command(args),
                stdin=given, stdout=subprocess.PIPE, stderr=errors, env=self._environment(online),
            )  # fmt: skip
            with process, watching(process.pid):
                assert process.stdout
                _widen(process.stdout.fileno())
                while block := process.stdout.read(BLOCK_BYTES):
                    yield block
                process.wait()
            if process.returncode:
                errors.seek(0)
                said = " ".join(errors.read().decode(errors="replace").split())
                raise GitError(self.path, said or f"it ended with status {process.returncode}")

    @contextmanager
    def talk(self, *args: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The input and output of a command that answers line by line, until its input closes."""
        _check_version(online=False)
        with subprocess.Popen(
            self._command(args), env=self._environment(online=False),
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        ) as process:  # fmt: skip
            assert process.stdin and process.stdout
            yield process.stdin, process.stdout

    def _command(self, args: Iterable[str]) -> list[str]:
        settings = [word for item in _SETTINGS.items() for word in ("-c", "=".join(item))]
        return ["git", "-C", str(self.path), *settings, *args]

    def _environment(self, online: bool) -> dict[str, str]:
        env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or _KEPT.match(k)}
        env |= _ENVIRONMENT
        if not online:
            env["GIT_ALLOW_PROTOCOL"] = "none"  # for a git that predates GIT_NO_LAZY_FETCH
        if self.objects_only:
            env |= {"GIT_DIR": str(self.path), "GIT_INDEX_FILE": str(self.path / "no-index")}
            if not online:
                env["GIT_WORK_TREE"] = str(self.path)  # overrules core.worktree
        if self.stand_in:
            env = {k: v for k, v in env.items() if not k.startswith("GIT_CONFIG")}
            env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
            env |= {"GIT_DIR": str(self.stand_in), "GIT_OBJECT_DIRECTORY": str(self.path)}
        return env


def lines(items: Iterable[str]) -> bytes:
    """Input for a command that reads one item a line."""
    return "".join(f"{item}\n" for item in items).encode(errors="surrogateescape")


def _check_version(online: bool) -> None:
    oldest = OLDEST_GIT_FOR_URLS if online else OLDEST_GIT
    found = _version(os.environ.get("PATH"))
    if found and found < oldest:
        task = "Fetching a URL" if online else "commitkg"
        raise CommitkgError(
            f"{task} needs git {oldest[0]}.{oldest[1]} or later, and the git on the PATH is "
            f"{found[0]}.{found[1]}. Install a newer one and run again."
        )


@cache
def _version(search_path: str | None) -> tuple[int, int] | None:
    """Asked once for each PATH. None for a git that does not say: its own errors tell more."""
    try:
        done = subprocess.run(["git", "--version"], stdin=subprocess.DEVNULL, capture_output=True)
    except FileNotFoundError:
        raise CommitkgError("git is not on the PATH. Install it and run again.") from None
    found = re.match(rb"git version (\d+)\.(\d+)", done.stdout)
    return (int(found[1]), int(found[2])) if found else None


def _widen(pipe: int) -> None:
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # the user's allowance is spent, and the usual width will do
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
