"""Imports by grimp and calls by jedi. The arguments are the folders of the packages to judge.

Every call in the packages is looked up. Calls of a class count for its `__init__`.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

import grimp
import jedi
from jedi.api.classes import Name

from . import Truth


def truth(root: Path, *packages: str) -> Truth:
    folders = [root / package for package in packages]
    roots = sorted({str(folder.parent) for folder in folders})
    files = [file for folder in folders for file in folder.rglob("*.py")]
    project = jedi.Project(root, added_sys_path=roots, sys_path=roots + _standard_library())
    calls = {call for file in files for call in _calls(root, file, project)}
    return Truth({str(file.relative_to(root)) for file in files}, _imports(root, folders), calls)


def _standard_library() -> list[str]:
    return [folder for folder in sys.path[1:] if "python3" in folder and "-packages" not in folder]


def _imports(root: Path, folders: list[Path]) -> set[tuple[str, str]]:
    homes = {folder.name: folder.parent for folder in folders}
    sys.path[:0] = map(str, homes.values())
    for name in homes:
        sys.modules.pop(name, None)
    bare = {  # grimp enters a folder without __init__.py only if it is named
        ".".join(file.parent.relative_to(folder.parent).parts)
        for folder in folders
        for file in folder.rglob("*.py")
        if not (file.parent / "__init__.py").exists()
    }
    graph = grimp.build_graph(*homes, *bare, cache_dir=None)
    del sys.path[: len(homes)]

    def path(module: str) -> str:
        place = homes[module.partition(".")[0]] / module.replace(".", "/")
        file = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
        return str(file.relative_to(root))

    return {
        (path(module), path(other))
        for module in graph.modules
        for other in graph.find_modules_directly_imported_by(module)
    }


def _calls(root: Path, file: Path, project: jedi.Project) -> Iterator[tuple[str, str, str]]:
    script = jedi.Script(path=file, project=project)
    for node in ast.walk(ast.parse(file.read_bytes())):
        callees = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        for callee in callees:
            if isinstance(callee, ast.Name | ast.Attribute):
                for name in _definitions(script, callee):
                    if name.module_path and name.module_path.is_relative_to(root):
                        defining = name.module_path.relative_to(root)
                        yield str(file.relative_to(root)), str(defining), name.name


def _definitions(script: jedi.Script, callee: ast.expr) -> list:
    try:
        found = script.goto(callee.end_lineno, callee.end_col_offset, follow_imports=True)
        functions = [name for name in found if name.type == "function"]
        for name in found:
            if name.type == "class":
                # jedi's public names do not lead to an inherited member.
                classes = (each._name.infer() for each in name.infer())
                inits = (c.py__getattribute__("__init__") for each in classes for c in each)
                made = [init.name for each in inits for init in each]
                functions += [Name(name._inference_state, each) for each in made]
    except Exception:  # jedi fails on some code, with errors of any kind
        return []
    return functions
