"""Score extraction, beside a regex baseline:  python benchmarks/extraction.py LABELS... [--errors]

docs/accuracy.md describes the labels. Scoring is exact match per message, summed over messages.
"""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path
from typing import Any

import polars as pl

from commitkg.graph import KnowledgeGraph
from commitkg.graph.schema import Mentions
from commitkg.ingest.language import extract

LISTS = {"ticket": "tickets", "person": "people", "file": "files", "flag": "flags", "api": "apis"}
SCORED = [*LISTS.values(), "flag_actions"]
BASELINE = {
    "tickets": r"\b[A-Z]{2,}-\d+|#\d+",
    "people": r"(?m)^[\w-]+-[Bb]y: *([^<\n]*[^<\s])",
    "files": r"[\w./-]+\.(?:c|h|cpp|hpp|cc|py|java|scala|go|rs|js|ts|md|txt|sh|ya?ml)\b",
    "flags": r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b|(?<![\w-])--[a-z][\w-]+",
    "apis": r"[A-Za-z_][\w:.]*(?=\()|\b[a-z]+[A-Z]\w+",
}
LONG_LINES = [
    *"aA1_-./#@(\"'` \t\n", "a.", "a/", "a-", "A_", "aB", "a::", "a@", "a.c/", "--a-", "#1", "AB-1",
    "a.b(", "http://", "A_B,", "\n>", "Aa ", "by Aa ", "A <a@b.c>, ", "\nCc: a,", "fix #1 ",
    "add A_B ", 'Revert "', "revert 1234abc, ", "A_B default ", "... //a#1 edit ", "... //",
    "\nChange 1 by a@b", "git-p4: ", "rename A_B ", "from a/AB-1",
]  # fmt: skip
Answers = dict[str, set[Any]]


def by_commitkg(text: str) -> Answers:
    entities = extract(text)
    answers: Answers = {
        name: {e.name for e in entities if e.kind == kind} for kind, name in LISTS.items()
    }
    answers["flag_actions"] = {
        (e.name, e.action) for e in entities if e.kind == "flag" and e.action
    }
    return answers


def read_mentions(graphs: list[Path]) -> pl.DataFrame:
    return pl.concat(KnowledgeGraph.open(path).snapshot.table(Mentions) for path in graphs)


def by_graph(label: dict[str, Any], mentions: pl.DataFrame) -> Answers:
    """Flags and functions as a graph has settled them. The other lists are from the text."""
    own = mentions.filter(commit=f"commit/{label['sha']}")
    flags = own.filter(kind="flag")
    return by_commitkg(label["text"]) | {
        "flags": set(flags["name"]),
        "apis": set(own.filter(pl.col("kind").is_in(["api", "function"]))["name"]),
        "flag_actions": set(flags["name", "action"].drop_nulls().rows()),
    }


def by_regex(text: str) -> Answers:
    answers: Answers = {name: set(re.findall(regex, text)) for name, regex in BASELINE.items()}
    added = re.findall(rf"(?i:add\w*) ({BASELINE['flags']})", text)
    return answers | {"flag_actions": {(flag, "adds") for flag in added}}


def judge(label: dict[str, Any], answers: Answers) -> list[tuple[str, str, Any]]:
    """The list, the verdict (right, extra or missed) and the item, for all that is scored."""
    verdicts = []
    for name in SCORED:
        truth = {tuple(item) if isinstance(item, list) else item for item in label.get(name, [])}
        for item in sorted(truth | answers[name]):
            if (item[0] if isinstance(item, tuple) else item) not in label.get("either", []):
                found = "right" if item in truth else "extra"
                verdicts.append((name, found if item in answers[name] else "missed", item))
    return verdicts


def scores(counts: Counter[tuple[str, str]], name: str) -> str:
    right, extra, missed = (counts[name, verdict] for verdict in ("right", "extra", "missed"))
    ratios = [(right, extra), (right, missed), (2 * right, extra + missed)]
    return "  ".join(
        f"{good / (good + bad):.3f}" if good + bad else "    -" for good, bad in ratios
    )


def time_long_lines() -> None:
    """Time is linear if four times the text takes about four times as long."""
    extract("warm up")
    for unit in LONG_LINES:
        seconds = []
        for size in (50_000, 200_000):
            start = time.process_time()
            extract("Reviewed-by: " * (unit == "A <a@b.c>, ") + unit * (size // len(unit)))
            seconds.append(time.process_time() - start)
        print(f"{unit!r:24}{seconds[0]:6.2f} s{seconds[1]:6.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="*", type=Path, help="JSON Lines files")
    parser.add_argument("--errors", action="store_true", help="list each error, in its context")
    parser.add_argument(
        "--graph", type=Path, action="append", help="score the mentions in this graph, by `sha`"
    )
    parser.add_argument("--long-lines", action="store_true", help="time awkward lines instead")
    arguments = parser.parse_args()
    if arguments.long_lines:
        time_long_lines()
        return
    lines = [line for path in arguments.labels for line in path.read_bytes().splitlines() if line]
    ours, baseline = Counter(), Counter()
    mentions = read_mentions(arguments.graph) if arguments.graph else None
    for label in map(json.loads, lines):
        text = label["text"]
        baseline.update(verdict[:2] for verdict in judge(label, by_regex(text)))
        answers = by_commitkg(text) if mentions is None else by_graph(label, mentions)
        for name, verdict, item in judge(label, answers):
            ours[name, verdict] += 1
            if arguments.errors and verdict != "right":
                at = max(0, text.find((item[0] if isinstance(item, tuple) else item).lstrip("#")))
                context = " ".join(text[max(0, at - 45) : at + 75].split())
                print(name, verdict, item, label.get("sha", "")[:7], "|", context)
    print(f"{len(lines)} messages{'commitkg':>27}{'regex baseline':>24}")
    print(f"{'':13}labels   " + "    P      R     F1     " * 2)
    for name in SCORED:
        size = ours[name, "right"] + ours[name, "missed"]
        print(f"{name:13}{size:6}   {scores(ours, name)}     {scores(baseline, name)}")


if __name__ == "__main__":
    main()
