"""Small git repositories that tests build, commit by commit."""

import os
import subprocess
from pathlib import Path

START = 1_700_000_000
ADA = "Ada Quill <ada@example.org>"
BEN = "Ben Okafor <ben@example.org>"


def prose(tag, revision=0):
    """File content that resembles its own revisions and no other file."""
    return "".join(f"{tag} line {n} of {tag}\n" for n in range(20)) + f"revision {revision}\n"


class Repo:
    """A work tree on branch `main`, whose commits are a day apart."""

    def __init__(self, path, *init_flags):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.clock = START
        self.git("init", "-q", "--template=", "--initial-branch=main", *init_flags)

    def git(self, *args, author=ADA, stdin=None):
        name, _, email = author.rstrip(">").partition(" <")
        env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            env |= {f"GIT_{role}_NAME": name, f"GIT_{role}_EMAIL": email}
            env[f"GIT_{role}_DATE"] = f"{self.clock} +0000"
        done = subprocess.run(
            ["git", *args], cwd=self.path, env=env, input=stdin, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode(errors="replace").strip()

    def commit(self, message, files=None, *, author=ADA, days=1):
        """Write `files` (None deletes one), commit everything and return the sha."""
        for name, content in (files or {}).items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(content, encoding="utf-8")
        self.clock += int(days * 86400)
        self.git("add", "-A")
        flags = ["-q", "--allow-empty", "--allow-empty-message", "--cleanup=verbatim", "-F", "-"]
        self.git("commit", *flags, author=author, stdin=message.encode())
        return self.git("rev-parse", "HEAD")

    def forge(self, header, message, *, parents=None, codec="utf-8"):
        """Commit the tip's tree again under a header that git itself would not write."""
        parents = [self.git("rev-parse", "HEAD")] if parents is None else parents
        lines = [f"tree {self.git('write-tree')}", *(f"parent {sha}" for sha in parents), *header]
        raw = ("\n".join(lines) + f"\n\n{message}\n").encode(codec)
        sha = self.git("hash-object", "-w", "--literally", "-t", "commit", "--stdin", stdin=raw)
        self.git("update-ref", "HEAD", sha)
        return sha

    def clone(self, name, *flags):
        """A clone beside this repository."""
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "-q", "--template=", *flags, self.path.as_uri(), f"../{name}")
        return self.path.with_name(name)
