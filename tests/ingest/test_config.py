import pickle
import subprocess
import sys

import pytest

from commitkg.graph.errors import CommitkgError
from commitkg.ingest.config import Config, load_config

EVERYTHING = """
[trackers.rt]
pattern = 'rt#(\\d+)'
url = "https://rt.example/{number}"

[tickets]
catch-all = ["OIL-1"]
urls = { "#" = "https://forge.example/issues/{number}" }

[kinds]
board = 'board-\\w+'

[ignore]
flag = ["TMP_*"]

[people]
join = [["Zoë Marsh", "zmarsh"]]
split = [["a@example.org", "b@example.org"]]
bots = ["importer"]
humans = ["Abbot"]
"""


@pytest.fixture
def load(tmp_path):
    def run(*texts, encoding="utf-8"):
        paths = [tmp_path / f"{number}.toml" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding=encoding)
        return load_config(paths)

    return run


def test_absent_and_empty_files_give_the_defaults(tmp_path, load):
    assert load_config([tmp_path / "absent.toml"]) == load("") == load("\n") == Config()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_setting_is_read(load, encoding):
    assert load(EVERYTHING, encoding=encoding) == Config(
        trackers={"RT": r"rt#(\d+)"},
        kinds={"board": r"board-\w+"},
        ignore={"flag": ("TMP_*",)},
        ticket_urls={
            "RT": "https://rt.example/{number}",
            "#": "https://forge.example/issues/{number}",
        },
        catch_all=("OIL-1",),
        join=(("Zoë Marsh", "zmarsh"),),
        split=(("a@example.org", "b@example.org"),),
        bots=("importer",),
        humans=("Abbot",),
    )


def test_lists_add_up_and_the_later_value_wins(load):
    config = load(EVERYTHING, "[people]\nbots = ['sync']\n[kinds]\nboard = 'b\\d'")
    assert config.bots == ("importer", "sync")
    assert config.kinds == {"board": r"b\d"}


def test_stamps_follow_what_they_cover(load):
    people, ignore = load("[people]\nbots = ['sync']"), load("[ignore]\napi = ['main']")
    assert people.extraction_stamp() == Config().extraction_stamp() != ignore.extraction_stamp()
    assert len({people.stamp(), ignore.stamp(), Config().stamp()}) == 3
    assert pickle.loads(pickle.dumps(ignore)).stamp() == ignore.stamp()


def test_settings_survive_json(load):
    for config in (Config(), load(EVERYTHING)):
        restored = Config.from_json(config.to_json())
        assert (restored, restored.stamp()) == (config, config.stamp())


def test_pydantic_is_not_imported_without_a_file(tmp_path):
    code = (
        "import sys, pathlib; from commitkg.ingest.config import Config, load_config;"
        "Config.from_json(load_config([pathlib.Path('commitkg.toml')]).to_json());"
        "print('pydantic' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b"False"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[people", "line 1|end of document"),
        ("[peeple]", "peeple is no setting"),
        ("[trackers.RT]\nlink = 'x'", "trackers.RT.link is no setting .expected pattern, url"),
        ("[tickets]\ncatch_all = []", "tickets.catch_all is no setting .expected catch-all, urls"),
        ("people = 1", "people must be a table"),
        ("[trackers.RT]\npattern = 1", "trackers.RT.pattern must be a string"),
        ("[people]\nbots = 'sync'", "people.bots must be a list"),
        ("[people]\njoin = ['a', 'b']", "each item of people.join must be a list"),
        ("[kinds]\nboard = '('", "no regular expression"),
        ("[kinds]\ncommit = 'x'", "kinds.commit needs"),
        ("[trackers.RT]\npattern = 'rt'", "needs a .group."),
        ("[trackers.'a b']", "key prefix"),
        ("[ignore]\nflags = ['X']", "ignore.flags is no kind"),
        ("[tickets.urls]\nOIL = 'javascript:alert({id})'", "must be http"),
        ("[tickets.urls]\nOIL = 'https://t.example/{key}'", "must be http"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(load, text, cause):
    with pytest.raises(CommitkgError, match=f"0.toml: .*({cause})"):
        load(text)
