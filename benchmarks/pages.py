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

import psutil
from playwright.sync_api import sync_playwright

from commitkg.graph.snapshot import Snapshot
from commitkg.ui.dashboard.markup import url

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
VISIT = """url => {
    document.querySelector('h1').dataset.old = document.querySelector('h1').textContent;
    history.pushState({}, '', url);
    dispatchEvent(new PopStateEvent('popstate'));
}"""
DRAWN = """() => {
    const all = selector => [...document.querySelectorAll(selector)], [title] = all('h1');
    const shows = frame => frame.contentDocument?.querySelector('.ace_line')
        || frame.contentDocument?.querySelector('#cy')?._cyreg?.cy.nodes().length;
    return title && title.textContent !== title.dataset.old
        && all('[data-test-script-state=notRunning]').length
        && !all('[data-testid=stSkeleton]').length
        && all('.stEChartsChart').every(chart => chart.querySelector('svg path'))
        && all('iframe').every(shows);
}"""


def views(snapshot: Snapshot) -> dict[str, str]:
    """Every page, on the busiest node of each kind. No two in a row have the same heading."""
    nodes = snapshot.table("nodes").sort("weight", "id").unique("kind", keep="last")
    busiest = {kind: (id, label) for id, kind, label, _ in nodes.rows()}
    (file, path), (person, name) = busiest["file"], busiest["person"]
    found = {"overview": url()}
    for kind in ("file", "person", "flag", "api", "ticket", "commit", "release", "repository"):
        if kind in busiest:
            found[f"{kind} {busiest[kind][1]}"] = url("show", name=busiest[kind][0])
    return found | {
        "search": url("search", q="memory leak"),
        "overview, last year": url(period="Last year"),
        f"explore {path}": url("explore", start=file),
        f"impact {path}": url("impact", file=file),
        f"explore {name}": url("explore", start=person),
        "releases": url("releases"),
        "connect the two": url("explore", start=file, to=person),
        "SPARQL": url("query"),
        "sources": url("sources"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph", help="the folder of an ingested graph")
    parser.add_argument("--limit", type=float, default=1.5, help="seconds")
    options = parser.parse_args()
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
            print(" drawn  server's CPU  page")
            for name, view in views(Snapshot(options.graph)).items():
                started, used = time.perf_counter(), sum(server.cpu_times()[:2])
                page.evaluate(VISIT, view)
                page.wait_for_function(DRAWN, polling=20)
                seconds, used = time.perf_counter() - started, sum(server.cpu_times()[:2]) - used
                if page.get_by_role("alert").count():
                    sys.exit(f"{name}: {page.get_by_role('alert').first.inner_text()}")
                print(f"{seconds:5.2f} s {used:10.2f} s  {name}")
                slowest = max(slowest, seconds)
    finally:
        server.terminate()
    print(f"\nThe slowest took {slowest:.2f} s, and the limit is {options.limit} s.")
    sys.exit(slowest > options.limit)


if __name__ == "__main__":
    main()
