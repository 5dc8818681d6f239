import random
from collections import Counter

import numpy as np
import pytest

from commitkg.graph import CommitkgError
from commitkg.graph.impact.backtest import FILES, answers, backtest
from commitkg.graph.impact.baselines import pairwise, rose, tarmaq
from commitkg.graph.impact.cases import Replay, average_precision, cases
from commitkg.graph.impact.features import candidates
from commitkg.graph.impact.history import Timeline
from commitkg.graph.impact.ranker import shipped
from commitkg.ingest.live import find_repository
from histories import ADA, BEN, prose


def history(graph):
    return Timeline(graph.snapshot, graph.snapshot.table("sources")["id"][0])


def test_later_commits_cannot_change_an_answer(repo, build):
    def replay():
        found, graph = {}, build(repo)
        past = history(graph)
        repository = find_repository(graph.snapshot.graph, past.repository)
        for case in Replay(past, repository).with_code(cases(past, 100), refresh=1):
            offered = candidates(case.past, case.code, case.question)
            features = offered.features | {"edits": offered.precedents.edits}
            features["precedents"] = offered.precedents.features
            found[case.past.now] = (
                case.question.paths,
                case.past.paths(case.truth),
                {name: values.tolist() for name, values in features.items()},
                {m: (case.past.paths(f), str(p)) for m, (f, p) in answers(case).items()},
            )
        return found

    def code(name, n, other="db"):
        """It includes a header, and calls a function of another file."""
        own = name[4:].replace(".", "_")
        return (
            f'#include "{other}.h"\nint {own}(void) {{\n  return {other}_h() + limit_{n % 3};\n}}\n'
        )

    chance, names = random.Random(1), [f"src/{n}.{e}" for n in ("io", "ui", "db") for e in "ch"]
    repo.commit("Start", {name: code(name, 0) for name in [*names, "gone.c"]})
    repo.commit("Drop it", {"gone.c": None})
    for n in range(1, 9):
        files = {name: code(name, n) + prose(name, n) for name in chance.sample(names, 3)}
        last = repo.commit(f"APP-{n % 3}: Tune {min(files)}", files, author=[ADA, BEN][n % 2])
    before = replay()

    # Each of these changes what linking says about the earlier commits.
    repo.git("revert", "--no-edit", last)
    repo.git("cherry-pick", "-x", last)
    repo.git("mv", "src/io.c", "aaa_test.c")
    repo.commit("Move and delete", {"src/db.h": None, "gone.c": prose("gone.c")})
    repo.commit("One person", {".mailmap": f"{ADA} {BEN}\n"})
    for n in range(9, 13):
        files = {name: code(name, n, "ui") for name in ("src/ui.c", "src/db.c", f"src/io_{n}.c")}
        repo.commit("APP-1: Tune src/ui.c", files)
    after = replay()

    assert len(before) == 8 and len(after) > 8
    for name in ("imported", "callee_share", "holds_lines_rare", "functions_share"):
        assert any(any(features[name]) for _, _, features, _ in before.values()), name
    assert {now: after[now] for now in before} == before


def test_the_baselines_follow_their_definitions(sample):
    past_of = history(sample)
    for case in cases(past_of, 60):
        past, asked = case.past, set(case.question.files.tolist())
        commits = [set(past_of.files_of.find(np.array([n]))[1].tolist()) for n in range(past.now)]
        commits = [files for files in commits if len(files) <= 30]

        def rules(antecedent, commits=commits, asked=asked, live=past.live):
            holders = [files for files in commits if antecedent <= files]
            counts = Counter(file for files in holders for file in files - asked if live[file])
            return {file: (count, count / len(holders)) for file, count in counts.items()}

        most, best, summed = max(len(files & asked) for files in commits), {}, Counter()
        for files in commits:
            if most and len(files & asked) == most:
                for file, rule in rules(files & asked).items():
                    best[file] = max(rule, best.get(file, rule))
        for file in asked:
            summed.update({other: rule[1] for other, rule in rules({file}).items()})
        for method, scores in ((rose, rules(asked)), (tarmaq, best), (pairwise, summed)):
            ranked = [scores[file] for file in method(past, case.question.files).tolist()]
            assert np.allclose(ranked, sorted(scores.values(), reverse=True))


def test_average_precision():
    assert average_precision(np.array([7, 1, 8]), np.array([7, 8, 9])) == pytest.approx(5 / 9)
    assert average_precision(np.array([], dtype=int), np.array([1])) == 0
    assert average_precision(np.arange(200), np.array([100])) == 0


def test_cases_are_split_by_the_seed_and_lose_their_file_names(repo, build):
    names = ["lib/ring-buffer.c", "lib/io.c", "a.c", "b.c"]
    for n in range(6):
        repo.commit("ring-buffer: fix lib/io.c and its ratio", {f: prose(f, n) for f in names})
    past = history(build(repo))
    one, again, other = ([c.question.paths for c in cases(past, 9, seed=s)] for s in (0, 0, 1))
    assert one == again != other and len(one) == 5
    (case,) = cases(past, 1)
    assert sorted(case.question.paths + case.past.paths(case.truth)) == sorted(names)
    assert case.names_struck().message.split() == [":", "fix", "and", "its", "ratio"]


def test_the_shipped_ranker_has_every_feature_and_is_measured(sample):
    (case,) = cases(history(sample), 1)
    assert candidates(case.past, case.code, case.question).features.keys() == set(
        shipped()["names"]
    )
    result = sample.backtest(commits=40)
    scores = dict(result.methods["method", "MAP"].rows())
    assert len(scores) == 7 and scores[FILES] > 0.6
    assert result.calibration["suggestions"].sum() == 400
    assert result.alarms["false_alarms"].is_sorted(descending=True)
    assert result.people.height == 2


def test_a_history_with_nothing_to_replay(repo, build):
    repo.commit("Start", {"a.c": prose("a"), "b.c": prose("b")})
    with pytest.raises(CommitkgError, match="nothing to replay"):
        backtest(build(repo).snapshot)
