"""How long each page of the dashboard takes to draw in Chromium, once the server is up.

A page counts as drawn when its script has ended and its charts, pictures and editor show. Each is
visited once, in one browser tab. Exits with 1 if a page is over the limit.
"""

import argparse
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from commitkg.graph import KnowledgeGraph
from commitkg.ui.dashboard.markup import url

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SHOWN = [
    "file", "person", "flag", "api", "function", "class", "ticket", "commit", "release",
    "repository",
]  # fmt: skip
VISIT = """url => {
    window.lastPage = document.querySelector('.stMainBlockContainer').textContent;
    history.pushState({}, '', url);
    dispatchEvent(new PopStateEvent('popstate'));
}"""
DRAWN = """() => {
    const all = selector => [...document.querySelectorAll(selector)], [title] = all('h1');
    const shows = frame => frame.contentDocument?.querySelector('.ace_line')
        || frame.contentDocument?.querySelector('#cy')?._cyreg?.cy.nodes().length;
    return title && document.querySelector('.stMainBlockContainer').textContent !== window.lastPage
        && all('[data-test-script-state=notRunning]').length
        && !all('[data-testid=stSkeleton]').length
        && all('.stEChartsChart').every(chart => chart.querySelector('svg path'))
        && all('iframe').every(shows);
}"""


def views(kg: KnowledgeGraph) -> dict[str, str]:
    """Every page, on the busiest node of each kind, and on the newest fix and release."""
    busiest = {kind: found for kind in SHOWN if (found := kg.busiest(kind))}
    (file, path), (person, name) = busiest["file"], busiest["person"]
    found = {"overview": url(), "overview, last year": url(period="Last year")}
    found |= {f"{kind} {label}": url("show", name=id) for kind, (id, label) in busiest.items()}
    if folder := next(iter(kg.folders()), None):
        found[f"folder {folder}"] = url("show", name=f"{folder}/")
        found[f"overview of {folder}"] = url(folder=folder)
    found |= {
        f"line 10 of {path}": url("show", name=file, lines="10"),
        "evidence": url("evidence", name=[file, person]),
        "search": url("search", q="memory leak"),
        "a question": url("search", q=f"who knows {path}?"),
        f"explore {path}": url("explore", start=file),
        "the same, expanded": url("explore", start=file, open=person, selected=person),
        f"explore {name}": url("explore", start=person),
        "connect the two": url("explore", start=file, to=person),
        "impact, empty": url("impact"),
        f"impact {path}": url("impact", file=file),
        "backtest, not yet run": url("backtest"),
        "bugs, empty": url("bug"),
    }
    fix, refs = kg.recent_fixes()["sha"].first(), kg.refs_to_compare()
    if fix:
        found["origin"] = url("bug", fix=fix)
    if fix and refs:
        found["backport"] = url("bug", fix=fix, to=refs[0])
    if refs:
        found["releases"] = url("releases")
        found["release notes"] = url("releases", show="notes")
        found["suspects"] = url("releases", like="crash on an empty file")
    return found | {
        "SPARQL": url("query"),
        "SPARQL, schema": url("query", schema=1),
        "SPARQL, graph": url("query", question="file-history", show="graph"),
        "sources": url("sources"),
    }


def cpu(server: psutil.Process) -> np.ndarray:
    """Seconds used by the server, with the git commands that have ended, and by the browser."""
    browser = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            browser += sum(process.cpu_times()[:2]) if "chrom" in process.name() else 0
    return np.array([sum(server.cpu_times()[:4]), browser])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", help="the folder of an ingested graph")
    parser.add_argument("--limit", type=float, default=1.0, help="seconds")
    options = parser.parse_args()
    pages = views(KnowledgeGraph.open(options.graph))
    command = [sys.executable, "-c", "from commitkg.ui.cli import main; main()", "ui"]
    command += ["--no-browser", "--port", "0", "--graph", options.graph]
    started, slowest = time.perf_counter(), 0.0
    server = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        address = re.search(r"http://\S+", line := server.stderr.readline()) or sys.exit(line)
        print(f"{time.perf_counter() - started:5.2f} s to start the server")
        with sync_playwright() as playwright:
            chromium = shutil.which("chromium") or shutil.which("chromium-browser")
            browser = playwright.chromium.launch(
                executable_path=chromium, args=[*QUIET, "--no-first-run"]
            )
            page = browser.new_page(viewport={"width": 1400, "height": 900})
            started = time.perf_counter()
            page.goto(address[0] + url("search"))
            page.wait_for_function(DRAWN)
            print(f"{time.perf_counter() - started:5.2f} s to load Streamlit in a new browser\n")
            print(" drawn  server's CPU  browser's CPU  page")
            for name, view in pages.items():
                used, started = cpu(server), time.perf_counter()
                page.evaluate(VISIT, view)
                page.wait_for_function(DRAWN, polling=20)
                seconds, used = time.perf_counter() - started, cpu(server) - used
                if page.get_by_role("alert").count():
                    sys.exit(f"{name}: {page.get_by_role('alert').first.inner_text()}")
                print(f"{seconds:5.2f} s {used[0]:10.2f} s {used[1]:12.2f} s  {name}")
                slowest = max(slowest, seconds)
    finally:
        server.terminate()
    print(f"\nThe slowest took {slowest:.2f} s, and the limit is {options.limit} s.")
    sys.exit(slowest > options.limit)


if __name__ == "__main__":
    main()
