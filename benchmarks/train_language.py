"""Retrain data/rules/{weights,common,given}.txt:  python benchmarks/train_language.py REPOSITORY...

No labels are needed. A repository's code says which of the names in its messages are functions or
flags (distant supervision, Mintz et al. 2009), and its authors say which words are given names.
Only what several repositories share is kept.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from commitkg.ingest.language.components import make_doc, tokens_of
from commitkg.ingest.language.names import (
    candidates,
    context_features,
    models_for,
    name_features,
    topics,
)
from commitkg.ingest.language.pipeline import build_pipeline
from commitkg.ingest.language.tokens import SEPARATOR, shape_of
from commitkg.ingest.sources.git.command import Git

RULES = Path(__file__).parent.parent / "data" / "rules"
MESSAGES, REVISIONS, NAMES = 20_000, 4, 12_000  # read from each repository
PENALTIES = {"function": 6, "key": 2.5, "macro": 1.2}  # on the squares of the weights
SOURCE = (
    r"\.(c|h|cc|cpp|hpp|cu|go|java|scala|py|rs|js|ts|sh|cmake|mk|am|ac|m4|pl)$|Makefile|CMakeLists"
)
NAME = r"[A-Za-z_][A-Za-z0-9_]*"
UPPER, LAST = r"[A-Z_][A-Z0-9_]+", r"(\w+)$"
QUOTED = r"""["'][A-Za-z][\w.-]+["']"""
SWITCH = r"""(?:(?i:option|ac_define)\(\[?|(?i:env)[\w.:]*[(\[{]["']?|env\.|export )"""
# What the code shows of a name: the files to look in, a pattern, and the name within its match.
EVIDENCE = {
    "seen": ("", NAME, "(.*)"),
    "called": ("", rf"{NAME}\(", r"(.*)\("),
    "called_in_c": (r"\.(c|h|cc|cpp|hpp|cu|go)$", r"[A-Z]\w*\(", r"(.*)\("),
    "type": ("", rf"(?:class|struct|interface|enum|type|trait|object|new) {NAME}", r" (.*)"),
    "quoted": ("", QUOTED, r".(.*)."),
    "setting": ("(?i)(option|config|setting|flag|default)[^/]*$", QUOTED, r".(.*)."),
    "tested": ("", rf"(?:\# *(?:ifn?def|if|elif) !?|defined ?\(?|\$[({{]?){UPPER}", LAST),
    "switch": ("", SWITCH + UPPER, LAST),
    "passed": ("", rf"-D{UPPER}", "-D(.*)"),
    "tabled": ("(?i)flags[^/]*$", rf"\n\w+\(\w+, *{UPPER}", LAST),
}  # fmt: skip
Example = tuple[set[str], bool, float]  # features, truth and weight


def read_messages(git: Git) -> list[str]:
    log = git.run("log", "-z", "--no-merges", "--format=%B").decode(errors="replace").split("\0")
    return [message[:3000] for message in log[:: len(log) // MESSAGES + 1]]


def read_evidence(git: Git) -> dict[str, Counter[str]]:
    """How often the code, at revisions spread over its history, shows each thing of each name."""
    history = git.run("rev-list", "--first-parent", "HEAD").decode().split()
    paths = {}
    for revision in history[:: len(history) // REVISIONS + 1]:
        tree = git.run("ls-tree", "-r", "-l", revision).decode(errors="replace")
        for blob, size, path in re.findall(r"blob (\w+) +(\d+)\t(.*)", tree):
            if int(size) < 400_000 and re.search(SOURCE, path) and "vendor" not in path:
                paths[blob] = path
    blobs = git.run("cat-file", "--batch=%(objectname)\1", stdin="\n".join(paths).encode())
    parts = re.split(r"([0-9a-f]{40})\x01\n", blobs.decode(errors="replace"))
    files = pl.DataFrame({"path": [paths[blob] for blob in parts[1::2]], "text": parts[2::2]})
    steps = (re.split(r"[/.]", path)[:-1] for path in paths.values())
    evidence = {
        "module": Counter(pair for names in steps for pair in map(".".join, pairwise(names)))
    }
    for what, (where, pattern, name) in EVIDENCE.items():
        texts = files.filter(pl.col("path").str.contains(where))["text"]
        counts = texts.str.extract_all(pattern).explode().drop_nulls().value_counts()
        counts = counts.group_by(pl.col("text").str.extract(name)).sum()
        evidence[what] = Counter(dict(counts.drop_nulls().iter_rows()))
    return evidence


def truth(model: str, name: str, code: dict[str, Counter[str]]) -> bool | None:
    """What the code says of a name, or None where it is not clear."""
    own = re.split(r"[:.#]", name)[-1]
    seen, typed = code["seen"][own], code["type"][own] > 0.02 * code["seen"][own]
    calls = code["called_in_c" if own[:1].isupper() else "called"][own]
    function = calls >= 0.2 * seen > 0 and not typed
    quoted = code["quoted"][name] + code["quoted"][name.lower()] > 0
    if model == "function":
        if quoted and "." in name:
            return False
        return function or (False if typed or calls < 0.02 * seen else None)
    if model == "macro":
        if code["switch"][name] or code["passed"][name] or code["tabled"][name]:
            return True
        if code["tested"][name]:  # so are constants that some systems lack
            return code["tested"][name] >= 0.55 * seen or None
        return False if seen and not quoted else None
    if code["module"][".".join(name.split(".")[-2:])]:
        return False
    if "." in name:
        return quoted or (False if "-" not in name and name.count(".") < 2 or typed else None)
    if function or not quoted:
        return False
    return code["setting"][name] > 0 or None


def read_examples(messages: list[str], code: dict[str, Counter[str]]) -> dict[str, list[Example]]:
    nlp = build_pipeline()
    with nlp.select_pipes(enable=["commitkg_references", "commitkg_people"]):
        tokens = tokens_of(nlp(make_doc(SEPARATOR.join(messages))))
    found, about = candidates(tokens), topics(tokens)
    repeats = Counter(name for _, name in found)
    examples = defaultdict(list)
    for (message, name), places in found.items():
        shape = tokens.shapes[places[0]]
        features = name_features(name, shape) | context_features(tokens, places, about[message])
        for model in models_for(shape):
            if (answer := truth(model, name, code)) is not None:
                examples[model].append((features, answer, repeats[name] ** -0.6))
    # The code also holds many names that no message does, which teach the parts of names.
    unmentioned = sorted(code["seen"].keys() - repeats.keys())
    random.Random(0).shuffle(unmentioned)
    for name in unmentioned[:NAMES]:
        if (shape := shape_of(name)) in ("<upper>", "<snake>", "<camel>", "<pascal>"):
            model = models_for(shape)[0]
            if code["seen"][name] > 1 and (answer := truth(model, name, code)) is not None:
                features = name_features(name, shape) | {f"{shape}unmentioned"}
                examples[model].append((features, answer, 0.4 if model == "macro" else 0.2))
    return examples


def fit(repositories: list[list[Example]], *, penalty: float) -> dict[str, float]:
    """Logistic regression, by Adam. No repository outweighs the rest by its size."""
    shared = Counter(f for rows in repositories for f in {f for row in rows for f in row[0]})
    counts = Counter(f for rows in repositories for row in rows for f in row[0])
    names = sorted(f for f in shared if shared[f] >= 3 and counts[f] >= 12)
    index = {name: number for number, name in enumerate(names)}
    examples = [row for rows in repositories for row in rows]
    cells = [(i, index[f]) for i, row in enumerate(examples) for f in sorted(row[0]) if f in index]
    rows, columns = np.array(cells).T
    answers = np.array([row[1] for row in examples])
    sizes = np.array([len(rows) for rows in repositories])
    importance = np.array([row[2] for row in examples])
    importance *= np.repeat(np.sqrt(sizes.mean() / np.maximum(sizes, 200)), sizes)
    weights, mean, square = np.zeros((3, len(names)))
    for step in range(1, 151):
        scores = np.bincount(rows, weights[columns], len(examples))
        errors = (1 / (1 + np.exp(-scores)) - answers) * importance
        gradient = np.bincount(columns, errors[rows], len(names)) + penalty * weights
        mean, square = 0.8 * mean + 0.2 * gradient, 0.98 * square + 0.02 * gradient**2
        weights -= 0.3 / step**0.5 * mean / (np.sqrt(square / (1 - 0.98**step)) + 1e-9)
    return {name: w for name, w in zip(names, weights.tolist(), strict=True) if abs(w) >= 0.115}


def write_words(messages: list[list[str]], authors: set[str]) -> None:
    """Everyday words are lower case in several repositories. Given names start several names."""
    plain = [set(re.findall(r"(?<= )[a-z]{2,}(?=[ ,\n])", " ".join(texts))) for texts in messages]
    common = {word for word, n in Counter(w for words in plain for w in words).items() if n >= 4}
    firsts = Counter(name.split()[0].lower() for name in authors if name.istitle() and " " in name)
    given = {
        w for w, n in firsts.items() if w.isalpha() and len(w) > 1 and n >= 2 + 2 * (w in common)
    }
    for name, words in (("common", common), ("given", given)):
        (RULES / f"{name}.txt").write_text("\n".join(sorted(words)) + "\n", encoding="utf-8")


def write_weights(examples: list[dict[str, list[Example]]]) -> None:
    lines = [
        f"{model} {feature} {weight:.2f}\n"
        for model, penalty in PENALTIES.items()
        for feature, weight in fit(
            [repository[model] for repository in examples], penalty=penalty
        ).items()
    ]
    (RULES / "weights.txt").write_text("".join(lines), encoding="utf-8")


def main(paths: list[str]) -> None:
    gits = [Git(Path(path)) for path in paths]
    messages = [read_messages(git) for git in gits]
    logs = [git.run("log", "--format=%an").decode(errors="replace") for git in gits]
    write_words(messages, {author for log in logs for author in log.splitlines()})
    write_weights([read_examples(m, read_evidence(g)) for m, g in zip(messages, gits, strict=True)])


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
