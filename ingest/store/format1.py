"""Bringing the stored data of format 1 to format 2. Each step can be repeated after a kill."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...graph.errors import CommitkgError
from ...graph.folder import NUMBERED, delete_folder, own_folders
from ..config import parse_config, read_config_text
from .files import write_durably
from .settings import SETTINGS, Settings

__all__ = ["FORMAT_1_TABLES", "upgrade_format_1"]

# Every part of a layer and every state that should have one of these tables does have it.
FORMAT_1_TABLES = {
    "commits", "keys", "edits", "definitions", "functions", "kinds", "mentions", "likeness",
    "order", "refs", "tree", "tip", "contributors",
}  # fmt: skip

_VERSIONS = {"commits": "1", "diffs": "6", "likeness": "1"}
_Rows = list[dict[str, Any]]


def upgrade_format_1(graph: Path, manifest: dict[str, Any]) -> None:
    """Give each part its version, and keep the settings, of which format 1 kept only the paths."""
    facts = graph / "facts"
    for layer, version in _VERSIONS.items():
        _mark_parts(facts / layer, version)
    for folder in own_folders(facts, r"mentions-\d+-[0-9a-f]{16}"):
        (facts / "mentions").mkdir(exist_ok=True)
        for part in _mark_parts(folder, folder.name.removeprefix("mentions-")):
            part.rename(facts / "mentions" / part.name)
        for draft in own_folders(folder, rf"{NUMBERED}\.new"):
            delete_folder(draft)
        with suppress(OSError):
            folder.rmdir()
    if manifest.get("configs") and not (graph / SETTINGS).exists():
        _settings(manifest["configs"], graph / "snapshots" / manifest["snapshot"]).save(graph)


def _mark_parts(layer: Path, version: str) -> list[Path]:
    parts = own_folders(layer, NUMBERED)
    for part in parts:
        if not (part / "version").exists():
            write_durably(part / "version", version.encode())
    return parts


def _settings(paths: list[str], snapshot: Path) -> Settings:
    texts, lost = {}, []
    for path in paths:
        try:
            texts[path] = read_config_text(Path(path))
            parse_config({path: texts[path]})
        except CommitkgError:
            texts[path] = _settings_shown_by(snapshot)
            lost.append(path)
    return Settings(texts, lost)


def _settings_shown_by(snapshot: Path) -> str:
    """A commitkg.toml that gives tickets and people as a snapshot of format 1 has them."""
    import polars as pl

    try:
        sources, tickets, people, aliases = (
            pl.read_parquet(snapshot / f"{name}.parquet", glob=False).to_dicts()
            for name in ("sources", "tickets", "people", "aliases")
        )
    except (OSError, pl.exceptions.PolarsError):
        return ""
    usual = {f"{source['url']}/issues/{{number}}" for source in sources}
    urls = {key: url for key, url in _url_templates(tickets).items() if url not in usual}
    sections = {
        "tickets": {"catch-all": [ticket["name"] for ticket in tickets if ticket["catch_all"]]},
        "tickets.urls": urls,
        "people": _people(people, aliases),
    }
    lines = []
    for section, values in sections.items():
        lines.append(f"[{section}]")
        # JSON writes strings and lists as TOML does.
        lines += [f'"{key}" = {json.dumps(v, ensure_ascii=False)}' for key, v in values.items()]
    text = "\n".join(lines)
    try:
        parse_config({str(snapshot): text})
    except CommitkgError:
        return ""
    return text


def _url_templates(tickets: _Rows) -> dict[str, str]:
    """For each tracker, the one template that gives the URL of all its tickets, if there is one."""
    templates: dict[str, set[str | None]] = defaultdict(set)
    for ticket in tickets:
        if named := re.fullmatch(r"(?:([A-Za-z]\w*)-|#)(\d+)", ticket["name"], re.ASCII):
            before, number, after = (ticket["url"] or "").rpartition(named[2])
            templates[named[1] or "#"].add(f"{before}{{number}}{after}" if number else None)
    return {key: url for key, found in templates.items() if len(found) == 1 for url in found if url}


def _people(people: _Rows, aliases: _Rows) -> dict[str, list[Any]]:
    """Whom the settings joined, who shares a name or an address with another, and the bots."""
    holders: dict[str, list[str]] = defaultdict(list)
    for row in aliases:
        holders[row["alias"]].append(row["person"])
    own: dict[str, list[str]] = defaultdict(list)  # the aliases that tell a person from all others
    for alias, persons in holders.items():
        if len(persons) == 1:
            own[persons[0]].append(alias)
    joined = {row["person"] for row in aliases if "commitkg.toml" in (row["reason"] or "")}
    apart = ([own[p][-1] for p in persons if own[p]] for persons in holders.values())
    return {
        "join": [
            sorted(own[person["id"]], key=lambda alias: alias != person["name"])
            for person in people
            if person["id"] in joined and own[person["id"]]
        ],
        "split": [group for group in apart if len(group) > 1],
        "bots": [alias for person in people if person["bot"] for alias in own[person["id"]]],
    }
