import polars as pl
import pytest

from commitkg.graph import paths

# For each sort, the paths that are of it, and those that are not.
CASES = {
    paths.is_test: (
        """tests/data/17 testing/python/wick.py t/t0001-light.sh contrib/x/t/t7900-x.sh
        core/src/test/java/org/lamp/Wicks.java lamp/wick_test.go lamp/testdata/a.yml
        src/node/__tests__/dim.ts src/dim.spec.ts src/Dim.test.tsx spec/models/wick_spec.rb
        lamp/test/test_wick.py lamp/tests/helpers.py src/test/helpers.py conftest.py
        Lamp.Tests/Wick.cs app/src/androidTest/Wick.kt src/wick/tests.rs base/wick_unittest.cc
        upgrade-tests/src/main/Old.java src/test/resources/app/src/main/App.java
        playground/css/__tests__/css.spec.ts tools/testing/selftests/a.c lamp/elf/test/a.cpp""",
        """src/_lamptest/unittest.py src/_lamptest/doctest.py src/lamp/testing.py
        lamp/test/client.py lamp/testing/utils.py lamp/stats/_trend_test.py rpm/lamp.spec
        specs/wick.md spec/openapi.yaml lamp/api_spec.py refspec.c latest/contest.c
        core/src/main/java/org/lamp/TestUtils.java core/src/main/java/org/lamp/test/Clock.java
        core/src/main/java/OffsetSpec.java lamp-test/src/main/java/Mock.java bin/perf-test.sh
        .github/workflows/test.yml docs/testing.rst docs/tests/HOWTO.md cmd/tool/unittest.go
        utilities/lamp-testcontroller.c test_requirements.txt src/Latest.java""",
    ),
    paths.is_test_data: ("a/testdata/x.go tests/fixtures/a.js", "src/fixtures.py tests/a.c"),
    paths.is_example: (
        "examples/a.c docs/examples/a.c playground/css/main.js rpg-examples/a",
        "src/main/java/com/example/App.java src/sampler.c",
    ),
    paths.is_benchmark: ("benches/a.rs jmh-benchmarks/A.java", "src/workbench/a.ts"),
    paths.is_tooling: (".github/run.py", ".gitignore src/a.c"),
    paths.is_document: (
        "README docs/conf.py specs/wick.md lamp.1 tools/lamp.8.in doc/demo/main.go",
        """CMakeLists.txt templates/index.html liblamp.so.1 release-1.2 doc/pages.go
        core/src/main/java/org/lamp/docs/Page.java""",
    ),
    paths.is_header: ("a.h a.d.ts config.h.in lamp.map", "a.c a.js.map"),
    paths.is_build: (
        "Makefile.am a/CMakeLists.txt build.gradle rpm/lamp.spec.in package.json Cargo.toml",
        "src/build.ts src/builder.py src/configure_logging.py src/dim.spec.ts",
    ),
    paths.is_foreign: ("vendor/a.go lamp/_vendor/six.py third_party/z/a.c", "src/vendors.c"),
    paths.is_generated: (
        "pnpm-lock.yaml package-lock.json Cargo.lock go.sum a.min.js a.pb.go a_pb2.py",
        "src/lock.c lock.json src/generator.py package.json",
    ),
    paths.is_undiffed: (
        "a/Cargo.lock Vendor/a/b.go web/dist/a.js dist/a/b.css a.Designer.cs po/de.po"
        " docs/javadoc/2.1/package-list site/apidocs/a/B.html docs/_build/html/a.js",
        "deps/lua/a.c src/vendor src/vendors/a.c a.lock/b.c mydist/a.js gosum"
        " src/main/javadoc/overview.html src/main/java/a/javadoc/B.java apidocs/a.md",
    ),
    paths.is_product: (
        "src/a.c include/a.h Makefile lamp/test/client.py cmd/dist/a.go src/dist.js",
        "tests/a.c examples/a.c docs/a.c vendor/a.c a.pb.go .ci/a.py benches/a.rs"
        " dist/lamp.js libs/a/dist/node/a.cjs po/de.po po/lamp.pot",
    ),
}


@pytest.mark.parametrize("is_sort", CASES, ids=lambda is_sort: is_sort.__name__)
def test_what_a_path_is(is_sort):
    wanted, unwanted = (text.split() for text in CASES[is_sort])
    frame = pl.DataFrame({"path": [*wanted, *unwanted, None]})
    assert frame.filter(is_sort(pl.col("path")))["path"].to_list() == wanted
    assert frame.filter(~is_sort(pl.col("path")))["path"].to_list() == [*unwanted, None]


def test_the_name_that_a_test_is_named_after():
    stems = pl.DataFrame({"stem": ["test_wick", "wick_test", "WickTest", "wick.spec", "latest"]})
    found = stems.select(paths.without_test_affix(pl.col("stem")))["stem"].to_list()
    assert found == ["wick", "wick", "Wick", "wick", "latest"]
