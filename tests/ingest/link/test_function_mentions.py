"""What messages name, settled against the functions and classes at the tip."""

from commitkg.graph.schema import Mentions, Messages, Symbols
from commitkg.ingest import extract


def test_a_mention_points_to_the_one_function_that_fits(repo, build):
    lamp = "class _ReadWick: ...\nclass _Lamp:\n    def close(self): ...\ndef _wick_age(): ...\n"
    repo.commit("Start", {"lamp.py": lamp + "def _burn(): ...\n", "stove.py": "def _burn(): ...\n"})
    repo.commit("Explain _wick_age", {"README": "1\n"})
    repo.commit("Explain _burn()", {"README": "2\n"})
    repo.commit("Explain lamp._burn()", {"README": "3\n"})
    repo.commit("Mend _burn()", {"stove.py": "def _burn():\n    return 1\n"})
    repo.commit("Explain close()", {"README": "4\n"})
    repo.commit("Explain _Lamp.close()", {"README": "5\n"})
    repo.commit("Explain _ReadWick()", {"README": "6\n"})
    repo.commit("Avoid sscanf", {"README": "7\n"})
    repo.commit("Explain no_such_wick()", {"README": "8\n"})
    kg, home = build(repo), f"function/{repo.path.name}"
    rows = kg.snapshot.table(Mentions).join(kg.snapshot.table(Messages), on="commit")
    assert {message.strip(): target for message, target in rows["message", "target"].rows()} == {
        "Explain _wick_age": f"{home}/lamp.py/lamp._wick_age",
        "Explain _burn()": "api/_burn",
        "Explain lamp._burn()": f"{home}/lamp.py/lamp._burn",
        "Mend _burn()": f"{home}/stove.py/stove._burn",
        "Explain close()": "api/close",
        "Avoid sscanf": "api/sscanf",
        "Explain _Lamp.close()": f"{home}/lamp.py/lamp._Lamp.close",
    }
    assert "api/_wick_age" not in kg.snapshot.table(Symbols)["id"]
    [naming] = [s for s in kg.show("_wick_age").sections if s.title == "Commits that name it"]
    assert naming.rows["subject"].to_list() == ["Explain _wick_age"]


def test_the_code_settles_a_doubtful_method_that_is_named_with_its_class(repo, build):
    message = "Rely on the glow of _Lamp.wick_size, not of _Stove.wick_size"
    assert extract(message) == [], "the text alone must leave both in doubt"
    repo.commit(message, {"lamp.py": "class _Lamp:\n    def wick_size(self): ...\n"})
    targets = build(repo).snapshot.table(Mentions)["target"].to_list()
    assert targets == [f"function/{repo.path.name}/lamp.py/lamp._Lamp.wick_size"]
