import pytest

from structures import Structure

LAMPS = {
    "src/lamp/__init__.py": "from .wick import Wick, trim as trim_wick\nimport os",
    "src/lamp/wick.py": """
        class Base:
            def light(self): ...
        class Wick(Base):
            def __init__(self, length, /, width=1, *rest, dry: bool = True, **more): ...
            def burn(self) -> "Flame | None":
                self.light()  # self.snuff()
            def snuff(self): ...
            def _char(self): ...
        class Flame:
            def snuff(self): ...
            def flicker(self): ...
        def trim(wick): ...
        def _measure(): ...
    """,
}


@pytest.mark.parametrize(
    ("body", "callees"),
    [
        ("lamp.trim_wick(1)", {"trim"}),
        ("lamp.wick.trim(1)", {"trim"}),
        ("Wick(1).burn().snuff()", {"Wick.__init__", "Wick.burn", "Flame.snuff"}),
        ("typed.snuff()", {"Wick.snuff"}),
        ("typed.light()", {"Base.light"}),
        ("[each.snuff for each in many]; many[0].snuff()", {"Flame.snuff"}),
        ("return [each.snuff() for each in many]", {"Flame.snuff"}),
        ("for each in many: each.snuff()", {"Flame.snuff"}),
        ("typed = typed.burn(); typed.snuff()", {"Wick.burn", "Flame.snuff"}),
        ("unknown.flicker()", {"Flame.flicker"}),
        ("unknown.snuff()", set()),
        ("foreign.flicker()", set()),
        ("trim = unknown; trim()", set()),
        ("'trim(1)'  # trim(1)", set()),
    ],
)
def test_calls_follow_imports_and_types(body, callees):
    user = f"""
        import lamp.wick, socket
        from lamp.wick import Flame, Wick, trim
        def use(typed: Wick, many: list[Flame], foreign: socket.socket, unknown):
            {body}
    """
    found = Structure(LAMPS | {"tests/user.py": user}).callees("user.use")
    assert found == {f"lamp.wick.{name}" for name in callees}


def test_imports_name_the_innermost_module_also_in_another_repository():
    files = {"other:app.py": "from lamp import wick\nimport json", "other:tools/json.py": ""}
    assert Structure(LAMPS | files).imports == {
        ("app.py", "src/lamp/wick.py"),
        ("src/lamp/__init__.py", "src/lamp/wick.py"),
    }


def test_public_names():
    more = {
        "src/lamp/_oil.py": "def pour(): ...\ndef spill(): ...",
        "src/lamp/fuel.py": "from ._oil import *\n__all__ = ['pour']\ndef hidden(): ...",
        "tests/lamp_tests/__init__.py": "def helper(): ...",
    }
    public = Structure(LAMPS | more).public
    assert {"lamp.trim_wick", "lamp.Wick.light", "lamp.Wick.__init__", "lamp.fuel.pour"} <= public
    assert not {name.rpartition(".")[2] for name in public} & {
        "_measure", "_char", "spill", "hidden", "helper", "os",
    }  # fmt: skip


def test_parameters_say_how_they_are_passed():
    parameters = Structure(LAMPS).symbols["lamp.wick.Wick.__init__"].declaration.parameters
    assert parameters == (
        ("length", "", "", "position"),
        ("width", "", "1", "position or name"),
        ("rest", "", "", "rest"),
        ("dry", "bool", "True", "name"),
        ("more", "", "", "named rest"),
    )


def test_cycles_and_syntax_errors_hide_nothing_else():
    files = {
        "a.py": "from b import *\nclass A(B): ...\nx = x.y\ndef f():\n  A().go(); x.z(); g()",
        "b.py": "from a import *\nclass B(A): ...\n$$ ?\ndef g(): ...",
    }
    assert Structure(files).callees("a.f") == {"a.A", "b.g"}
