import random

import pytest

from commitkg.ingest.link.releases.branches import release_branches
from commitkg.ingest.link.releases.tags import Tag, families_by_name
from commitkg.ingest.link.releases.versions import Stage, read_version


@pytest.mark.parametrize(
    ("tag", "family", "numbers"),
    [
        ("v1.2.3", "", (1, 2, 3)),
        ("release/1.2", "", (1, 2)),
        ("REL_1_2_3", "", (1, 2, 3)),
        ("REL9_6_1", "", (9, 6, 1)),
        ("release-2024-03-01", "", (2024, 3, 1)),
        ("r128", "", (128,)),
        ("wick@1.2.3", "wick", (1, 2, 3)),
        ("@kit/wick-2.0@1.2.3", "@kit/wick-2.0", (1, 2, 3)),
        ("release@1.0.0", "release", (1, 0, 0)),
        ("wick-v1.2.3", "wick", (1, 2, 3)),
        ("wick-utf8-1.2.3", "wick-utf8", (1, 2, 3)),
        ("wick2-v3", "wick2", (3,)),
        ("store/s3/v1.2.3", "store/s3", (1, 2, 3)),
        ("lantern-8_4_0", "lantern", (8, 4, 0)),
        ("lantern1.21", "lantern", (1, 21)),
    ],
)
def test_a_tag_names_a_package_and_its_numbers(tag, family, numbers):
    version = read_version(tag)
    [found] = families_by_name([Tag(tag, tag, 0, 0, version)])
    assert (found.name, version.numbers, version.stage) == (family, numbers, Stage.FINAL)


@pytest.mark.parametrize(
    "suffix", ["-next.0", "-canary", "-M1", ".dev0", "rc1", "a1", "-SNAPSHOT", "-odd.3", "-rc.1+b7"]
)
def test_any_other_suffix_makes_a_prerelease(suffix):
    assert read_version(f"v1.2.0{suffix}").stage == Stage.PRERELEASE


@pytest.mark.parametrize(
    "suffix", ["+dev.7", ".post1", ".Final", "-RELEASE", "-2", "-1ubuntu3", "p1", "a", ".SP1"]
)
def test_metadata_and_revisions_make_none(suffix):
    assert read_version(f"v1.2.0{suffix}").stage != Stage.PRERELEASE


@pytest.mark.parametrize(
    "ordered",
    [
        "1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta.2 1.0.0-beta.11 1.0.0-rc.1 1.0.0",
        "1.0.dev2 1.0a1.dev1 1.0a1 1.0b2 1.0rc1 1.0 1.0.post1 1.0.post10 1.0.1.dev0",
        "v1.9.0 1.10.0-M1 1.10.0-rc9 1.10.0-rc10 1.10.0.Final v1.10.0a v1.10.0b REL_1_10_1",
    ],
)
def test_versions_have_one_order(ordered):
    tags = ordered.split()
    assert sorted(random.Random(1).sample(tags, len(tags)), key=read_version) == tags


def test_release_branches_are_told_by_name():
    releases = (
        "8.2.x release/3.0 branch-2.17 stable maint v6 kit-6.2.x 3.7 REL_16_STABLE 7-1-stable"
    )
    others = "KIT-1234 docs/6.2.0 renovate/wick-2.x fix-1.2 ada-patch-1 1234 release-notes next"
    branches = dict.fromkeys(f"{releases} {others}".split(), 0)
    assert release_branches(branches, 0, [], ["kit"]) == set(releases.split())
