import pytest

from commitkg.data.sample import write_sample
from commitkg.graph import CommitkgError


def test_the_sample_is_the_same_each_time_and_says_that_it_is_made_up(tmp_path):
    one, other = write_sample(tmp_path / "one"), write_sample(tmp_path / "deep" / "other")
    tip = ".git/refs/heads/main"
    assert (one / tip).read_text() == (other / tip).read_text()
    assert "made-up" in (one / "README.md").read_text()


def test_writing_again_keeps_what_the_user_changed(tmp_path):
    (write_sample(tmp_path) / "README.md").write_text("mine")
    assert (write_sample(tmp_path) / "README.md").read_text() == "mine"


def test_a_folder_that_holds_something_else_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for folder in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(CommitkgError, match="new folder"):
            write_sample(folder)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_the_sample_has_code_two_packages_a_backport_bot_and_a_known_origin(sample):
    assert sample.query('ASK { ?f rdfs:label "texture_create" ; ck:calls/ck:name "pool_round" }')
    assert sample.ticket_work("LAN-220").first_release.endswith("/pylantern-v0.2.0")
    assert sample.ticket_work("#81").first_release.endswith("/v3.0.1")
    states = [sample.backport("LAN-224", f"release/{series}").state for series in ("2.1", "3.0")]
    assert states == ["unaffected", "needed"]
