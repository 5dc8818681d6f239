"""The pipeline does what spaCy's users expect of one."""

import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from commitkg.ingest import extract
from commitkg.ingest.config import Config
from commitkg.ingest.language.pipeline import build_pipeline

CONFIG = Config(
    trackers={"RT": r"rt#(\d+)"},
    kinds={"price": r"\$+(\d+)", "board": r"board-\w+$"},
    ignore={"flag": ("--tmp-*",)},
)
TEXT = (
    "OIL-12 - Add -DUSE_OIL and --tmp-dir to lampOn() for $5\r\n\nFixes rt#7.\n\n"
    "... //depot/wick.c#3 edit\n\nAcked-by: Zoë Marsh <zoe@example.org>\nOn board-k2"
)
SETTINGS = {"trackers": CONFIG.trackers, "kinds": CONFIG.kinds, "ignore": {"flag": ["--tmp-*"]}}


def in_english():
    nlp = spacy.blank("en")
    nlp.add_pipe("commitkg", config=SETTINGS)
    return nlp


@pytest.fixture(scope="module", params=[lambda: build_pipeline(CONFIG), in_english])
def nlp(request):
    return request.param()


def check(doc):
    expected = extract(TEXT, config=CONFIG)
    assert [entity.name for entity in expected] == [
        "OIL-12", "USE_OIL", "lampOn", "5", "RT-7", "//depot/wick.c", "Zoë Marsh", "board-k2",
    ]  # fmt: skip
    assert doc.text == TEXT
    assert doc._.commitkg == expected
    assert [span._.commitkg for span in doc.spans["commitkg"]] == expected
    assert [span._.commitkg for span in doc.ents] == expected
    assert [(s.label_, s.kb_id_) for s in doc.ents] == [(e.kind, e.name) for e in expected]


def test_a_doc_has_what_extract_finds_however_often_it_is_processed(nlp):
    check(nlp(TEXT))
    check(nlp(nlp(TEXT)))
    assert nlp("")._.commitkg == []


def test_a_doc_survives_serialising(nlp):
    doc = nlp(TEXT)
    check(Doc(nlp.vocab).from_bytes(doc.to_bytes()))
    check(Doc(Vocab()).from_bytes(doc.to_bytes()))
    check(pickle.loads(pickle.dumps(doc)))
    check(doc.copy())
    check(*DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab()))


def test_a_pipeline_survives_serialising(nlp, tmp_path):
    check(pickle.loads(pickle.dumps(nlp))(TEXT))
    check(type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())(TEXT))
    nlp.to_disk(tmp_path / "first")
    spacy.load(tmp_path / "first").to_disk(tmp_path / "second")
    loaded = spacy.load(tmp_path / "second")
    check(loaded(TEXT))
    assert [token.text for token in loaded(TEXT)] == [token.text for token in nlp(TEXT)]


def test_a_fresh_process_loads_a_pipeline_without_importing_commitkg(tmp_path):
    build_pipeline(CONFIG).to_disk(tmp_path)
    code = "import spacy; print(spacy.load('.')('Fixes rt#7').ents[0]._.commitkg.action)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b"fixes"


def test_several_processes(nlp):
    first, second = nlp.pipe([TEXT, TEXT], n_process=2, batch_size=1)
    check(first)
    check(second)


def test_a_step_can_be_left_out():
    nlp = build_pipeline()
    [entity] = nlp("Add --dim", disable=["commitkg_actions"])._.commitkg
    assert (entity.name, entity.action) == ("--dim", None)
    assert nlp("Add --dim", disable=["commitkg_spans"]).to_bytes()


@pytest.mark.parametrize(("overwrite", "label"), [(False, "PRODUCT"), (True, "api")])
def test_the_entities_of_earlier_components(overwrite, label):
    nlp = build_pipeline()
    nlp.replace_pipe("commitkg_spans", "commitkg_spans", config={"overwrite_ents": overwrite})
    patterns = [{"label": "PRODUCT", "pattern": "lampOn"}, {"label": "GPE", "pattern": "Oslo"}]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    doc = nlp("Call lampOn() in Oslo")
    assert [span.label_ for span in doc.ents] == [label, "GPE"]
    assert doc.ents[1]._.commitkg is None
    assert [span.label_ for span in doc.spans["commitkg"]] == ["api"]


def test_a_pattern_may_look_like_a_variable_of_spacys_config():
    config = Config(kinds={"variable": r"\${(\w+)}"})
    assert [entity.name for entity in extract("Quote ${wick}", config=config)] == ["wick"]


def test_changing_a_pipeline_does_not_change_extract():
    build_pipeline().remove_pipe("commitkg_references")
    assert [entity.name for entity in extract("Fixes #7")] == ["#7"]
