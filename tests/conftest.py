import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

from histories import Repo

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def repo(tmp_path):
    """An empty repository."""
    return Repo(tmp_path / "project")


@pytest.fixture
def build(tmp_path):
    """Ingest sources into this test's graph, and open it."""
    from commitkg.graph import KnowledgeGraph
    from commitkg.ingest import ingest

    def run(*sources, **options):
        paths = [source.path if isinstance(source, Repo) else source for source in sources]
        ingest(paths, graph=tmp_path / "graph", **options)
        return KnowledgeGraph.open(tmp_path / "graph")

    return run


@pytest.fixture
def format_1(tmp_path):
    """The graph of ingest/format1/make.py. Its repository, settings and texts are gone."""
    with tarfile.open(Path(__file__).parent / "ingest" / "format1" / "graph.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    return tmp_path / "graph"


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The graph of the made-up sample history. Tests share it, so none may change it."""
    from commitkg.data.sample import write_sample
    from commitkg.graph import KnowledgeGraph
    from commitkg.ingest import ingest

    folder = tmp_path_factory.mktemp("sample")
    ingest([write_sample(folder / "lantern")], graph=folder / "graph")
    return KnowledgeGraph.open(folder / "graph")
