"""The sample history: a git repository of a made-up project, as sample.toml tells it."""

import hashlib
import os
import random
import subprocess
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any

from ..graph.errors import CommitkgError

__all__ = ["write_sample"]

Step = dict[str, Any]
# A file's base name, a line of it (None adds one) and the line to put there (None removes it).
Edit = tuple[str, str | None, str | None]
Tree = dict[str, tuple[str, ...]]

_FIRST_DAY, _LAST_DAY = date(2022, 1, 10), date(2025, 12, 15)
_MARKER = ".git/commitkg-sample"
_API_LINES = {
    "lantern.h": "LANTERN_API int {api}(lantern_context *context);",
    "lantern.map": "    {api};",
    "lantern.def": "{api}",
    "dispatch.c": "int {api}(lantern_context *context) {{ {call}(context); return 0; }}",
    "api.md": "- `{api}`",
}


def write_sample(folder: str | Path) -> Path:
    """Build the sample's work tree in `folder`, unless it is there already."""
    folder = Path(folder)
    if (folder / _MARKER).exists():
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise CommitkgError(f"{folder} is not empty. Name a new folder for the sample.")
        _git(folder, "init", "--quiet", "--template=", "--initial-branch=main")
        _History(_read("sample.toml"), folder).write()
        _git(folder, "reset", "--quiet", "--hard")
        (folder / _MARKER).touch()
    except (OSError, subprocess.CalledProcessError) as error:
        raise CommitkgError(
            f"The sample cannot be written to {folder}: {error}. "
            "Check that git is installed, and name a new folder that you can write to."
        ) from error
    return folder


def _git(folder: Path, *args: str, stdin: str = "") -> str:
    env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(
        ["git", *args], cwd=folder, env=env, input=stdin.encode()
    ).decode()


@dataclass
class _Branch:
    name: str
    tree: Tree = field(default_factory=dict)
    tip: int | None = None

    def path(self, name: str) -> str:
        return next(path for path in self.tree if PurePosixPath(path).name == name)

    def edited(self, edits: list[Edit]) -> Tree:
        tree = dict(self.tree)
        for name, old, new in edits:
            lines = list(tree[self.path(name)])
            at = len(lines) - 1 if old is None else lines.index(old)  # the last line closes a file
            lines[at : at + (old is not None)] = [] if new is None else [new]
            tree[self.path(name)] = tuple(lines)
        return tree


class _History:
    """Tells the story to git fast-import."""

    def __init__(self, story: dict[str, Any], folder: Path) -> None:
        self.story, self.folder = story, folder
        self.random = random.Random(7)
        self.main = _Branch("main")
        self.releases: dict[str, _Branch] = {}
        self.named: dict[str, tuple[list[Edit], dict[str, object]]] = {}
        self.chunks: list[str] = []
        self.marks = self.clock = 0

    def write(self) -> None:
        steps = [*self.story["story"]["steps"], *self._routine()]
        self._wait_for(_FIRST_DAY)
        later = tuple(step["add"] for step in steps if "add" in step)
        first = {path: lines for path, lines in _source().items() if not path.startswith(later)}
        self._land({"by": "mlindqvi", "say": "LAN-100 - Start lantern"}, first)
        for step in sorted(steps, key=lambda step: step["on"]):
            self._wait_for(step["on"])
            if "release" in step:
                self._release(step["release"])
            elif "build" in step:
                self._bump(step["build"])
            else:
                self._change(step)
        self._flush()

    def _flush(self) -> str:
        """Import what is waiting, and return the sha of the last commit."""
        marks = ["--import-marks-if-exists=.git/marks", "--export-marks=.git/marks"]
        stream, self.chunks = "".join(self.chunks) + f"get-mark :{self.marks}\n", []
        return _git(self.folder, "fast-import", "--quiet", *marks, stdin=stream).strip()

    def _routine(self) -> Iterator[Step]:
        """Everyday work in each area, and the bot's version bumps."""
        pick, chance, story = self.random.choice, self.random.random, self.story
        days = (_LAST_DAY - _FIRST_DAY).days
        for build, day in enumerate(range(30, days, 50), 1):
            yield {"on": _FIRST_DAY + timedelta(day), "build": build}
        for day in sorted(int(self.random.triangular(1, days, days * 0.7)) for _ in range(225)):
            index, area = self._favour(list(enumerate(story["areas"].values())), 0.7)
            names = [PurePosixPath(path).name for path in area["files"]]
            odds = [0.85, 0.55, 0.5, 0.3, 0.25, 0.15]
            touch = [n for n, p in zip(names, odds, strict=False) if chance() < p] or names[-1:]
            touch += [area["also"]] if "also" in area and chance() < 0.25 else []
            say = f"{pick(story['verbs'])} {pick(area['things'])} {pick(story['when'])}"
            if chance() < 0.25:
                say = f"{story['catch_all']} - {say}"
            elif chance() < 0.8 or day < 600:
                say = f"LAN-{300 + day // 90 * 5 + index} - {say}"
            else:
                say += f" (#{day // 20})"
            if chance() < 0.25:
                say += f"\n\nMost of it is in {touch[0]}. Tested on {pick(story['hardware'])}."
            by = self._favour(area["people"], 0.5)
            yield {"on": _FIRST_DAY + timedelta(day), "by": by, "say": say, "touch": touch}

    def _favour(self, choices: list[Any], decay: float) -> Any:
        return self.random.choices(choices, [decay**n for n in range(len(choices))])[0]

    def _wait_for(self, day: date) -> None:
        morning = datetime(day.year, day.month, day.day, 9, tzinfo=UTC)
        self.clock = max(self.clock, int(morning.timestamp()))

    def _change(self, step: Step) -> None:
        earlier = step.get("revert") or step.get("reland") or step.get("about")
        edits, names = self.named.get(earlier or "", ([], {}))
        if "revert" in step:
            edits = [(name, new, old) for name, old, new in edits]
        elif "reland" not in step:
            edits = list(self._edits(step))
        tree = self.main.edited(edits)
        if "add" in step:
            tree |= _source(step["add"])
        if "move" in step:
            tree = {path.replace(*step["move"]): lines for path, lines in tree.items()}
        author, message = self._land(step | {"say": step["say"].format(**names)}, tree)
        if "name" in step:
            names = {"sha": self._flush(), "changelist": _changelist(self.marks)}
            self.named[step["name"]] = (edits, names)
        if "port" in step:
            branch = self.releases[step["port"]]
            message += f"\n(cherry picked from commit {self._flush()})"
            self._commit(branch, branch.edited(edits), author, message)
        if "bot_port" in step:  # a pull request of its own, which names no commit
            series, number = step["bot_port"]
            branch = self.releases[series]
            message = f"[{series}] {step['say']} (#{number})"
            self._commit(branch, branch.edited(edits), self.story["backport_bot"], message)
        if "tag" in step:
            self._tag(step["tag"], self.main)

    def _edits(self, step: Step) -> Iterator[Edit]:
        for name in step.get("touch", ()):
            statements = ["unsigned slot_{};"] if name.endswith(".h") else self.story["statements"]
            yield name, None, "  " + statements[self.marks % len(statements)].format(self.marks)
        for name, old, new in step.get("replace", ()):
            line = next(line for line in self.main.tree[self.main.path(name)] if old in line)
            yield name, line, line.replace(old, new)
        for api in step.get("api", ()):
            for name, line in _API_LINES.items():
                yield name, None, line.format(api=api, call=self.story["apis"][api])
        if "flag" in step:
            flag, default, reader = step["flag"]
            kind = "uint" if default.isdigit() else "bool"
            yield "flags.h", None, f'  FLAG({kind}, {flag}, {default}, "See docs/flags.md") \\'
            yield "flags.md", None, f"- `{flag}`"
            yield reader, None, f"  if ({flag}) context->tuning++;"
        if "env" in step:
            yield step["env"][1], None, f'  context->setting = getenv("{step["env"][0]}");'
        if "option" in step:
            yield "CMakeLists.txt", None, 'option({} "See the README" {})'.format(*step["option"])
        if gone := step.get("drop") or step.get("withdraw"):
            yield from ((name, line, None) for name, line in self._lines_with(gone))
        if "rename" in step:
            old, new = step["rename"]
            yield from ((n, line, line.replace(old, new)) for n, line in self._lines_with(old))
        if "default" in step:
            name, line = next(self._lines_with(f" {step['default'][0]},"))
            kind, flag, _, rest = line.split(", ")
            yield name, line, ", ".join([kind, flag, step["default"][1], rest])

    def _lines_with(self, text: str) -> Iterator[tuple[str, str]]:
        for path, lines in self.main.tree.items():
            yield from ((PurePosixPath(path).name, line) for line in lines if text in line)

    def _land(self, step: Step, tree: Tree) -> tuple[str, str]:
        """Commit to main as was usual at the time: imported from Perforce, or reviewed."""
        user, people = step["by"], self.story["people"]
        now = datetime.fromtimestamp(self.clock, UTC)
        if now.date() < self.story["perforce_until"]:
            author = self.story["bot"]
            changed = [path for path in tree if tree[path] != self.main.tree.get(path)]
            message = (
                f"P4 to Git Change {_changelist(self.marks + 1)} by {user}@{user}-desk "
                f"on {now:%Y/%m/%d %H:%M:%S}\n\n\t" + step["say"].replace("\n", "\n\t")
            ) + "\n\nAffected files ...\n"
            for path in changed:
                action = "edit" if path in self.main.tree else "add"
                message += f"\n... //depot/lantern/main/{path}#{self.marks + 1} {action}"
        else:
            author = self._favour(people[user], 0.3)
            reviewer = self._favour([name for name in people if name != user], 0.7)
            change_id = hashlib.sha1(f"{self.clock}".encode()).hexdigest()
            gap = "\n" if "-by: " in step["say"] else "\n\n"
            message = f"{step['say']}{gap}Reviewed-by: {people[reviewer][0]}"
            message += f"\nChange-Id: I{change_id}"
        if "topic" in step:
            topic = _Branch(step["topic"], self.main.tree, self.main.tip)
            self._commit(topic, tree, author, message)
            self._commit(self.main, tree, author, f"Merge branch '{topic.name}'", topic.tip)
        else:
            self._commit(self.main, tree, author, message)
        return author, message

    def _bump(self, build: int) -> None:
        tree = self.main.tree | {"src/version.h": (f"#define LANTERN_BUILD_NUMBER {build}",)}
        self._commit(self.main, tree, self.story["bot"], f"Bump version to build {build}")

    def _release(self, version: str) -> None:
        series = version.rpartition(".")[0]
        cut = _Branch(f"release/{series}", self.main.tree, self.main.tip)
        branch = self.releases.setdefault(series, cut)
        manager = self.story["people"]["ebright"][0]
        tree = branch.tree | {"VERSION": (version,)}
        self._commit(branch, tree, manager, f"Bump version to {version}")
        self._tag(f"v{version}", branch)

    def _tag(self, name: str, branch: _Branch) -> None:
        manager = self.story["people"]["ebright"][0]
        self.chunks += [
            f"tag {name}\nfrom :{branch.tip}\ntagger {manager} {self.clock} +0000\n",
            _data(f"Release {name}"),
        ]

    def _commit(
        self, branch: _Branch, tree: Tree, author: str, message: str, merged: int | None = None
    ) -> None:
        self.marks += 1
        self.clock += 1500
        stamp = f"{author} {self.clock} +0000"
        self.chunks += [
            f"commit refs/heads/{branch.name}\nmark :{self.marks}\n",
            f"author {stamp}\ncommitter {stamp}\n{_data(message)}",
            f"from :{branch.tip}\n" if branch.tip else "",
            f"merge :{merged}\n" if merged else "",
            *(f"D {path}\n" for path in branch.tree if path not in tree),
        ]
        for path, lines in tree.items():
            if lines != branch.tree.get(path):
                self.chunks.append(f"M 100644 inline {path}\n" + _data("\n".join(lines)))
        branch.tree, branch.tip = tree, self.marks


def _changelist(mark: int) -> int:
    return 410_000 + 37 * mark


def _data(text: str) -> str:
    return f"data {len(text.encode()) + 1}\n{text}\n"


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files("commitkg.data") / name).read_text(encoding="utf-8"))


def _source(folder: str = "") -> Tree:
    """The files under `folder`, as they are first committed."""
    source = _read("sample_source.toml")
    return {path: tuple(source[path].split("\n")) for path in source if path.startswith(folder)}
