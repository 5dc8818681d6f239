"""A repository with a main line and a release branch, whose commits rewrite single lines."""

import shlex


class Project:
    """Two files of 40 lines, and a branch `stable` that forks after the first commit."""

    def __init__(self, repo):
        self.repo = repo
        files = {name: "".join(f"{name} line {n}\n" for n in range(40)) for name in ("a.c", "b.c")}
        self.start = repo.commit("feat: start", files)
        repo.git("branch", "stable")

    def edit(self, message, blames=None, **lines):
        """`a=[3]` rewrites that line of a.c."""
        files = {}
        for name, numbers in lines.items():
            text = (self.repo.path / f"{name}.c").read_text().splitlines(keepends=True)
            for number in numbers:
                text[number] = f"{message} {number}\n"
            files[f"{name}.c"] = "".join(text)
        return self.repo.commit(message + (f"\n\nFixes: {blames[:12]}" if blames else ""), files)

    def on_stable(self, *command):
        self.repo.git("checkout", "-q", "stable")
        self.repo.git(*command)
        tip = self.repo.git("rev-parse", "HEAD")
        self.repo.git("checkout", "-q", "main")
        return tip

    def run(self, found):
        self.on_stable(*shlex.split(found.command)[1:])
