"""Driving the dashboard in a browser. Each step waits for a state, never for a time."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from servers import wait_until

PATIENCE = 120_000
IS_FITTED = """more_than => {
    const frame = document.getElementById("cy"), cy = frame?._cyreg?.cy;
    if (!cy || cy.nodes("[name]").length <= more_than || cy.width() != frame.clientWidth) return;
    const fit = cy.getFitViewport();
    return innerHeight >= frame.clientHeight && Math.abs(fit.zoom - cy.zoom()) < 1e-3
        && Math.hypot(fit.pan.x - cy.pan().x, fit.pan.y - cy.pan().y) < 1;
}"""
NODES = """frame => Object.fromEntries(frame._cyreg.cy.nodes('[name]').map(
    node => [node.id(), {at: node.position(), seen: node.renderedPosition()}]))"""


def visit(page, url=None):
    """Open a URL, or reload the page, and wait until the dashboard's own script has run."""
    if url:
        page.goto(url)
    else:
        page.reload()
    page.wait_for_function("Object.hasOwn(history, 'replaceState')", polling=50)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True).first


def settle(page):
    """Wait for the end of a page that has begun to appear."""
    expect(page.locator(".stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)


def drawn_nodes(page, *, more_than=0):
    """The picture's nodes, once there are enough and they are fitted to their frame."""
    settle(page)
    frame = page.locator(".st-key-picture iframe").element_handle().content_frame()
    frame.wait_for_function(IS_FITTED, arg=more_than, polling=50)
    canvas = frame.locator("#cy")
    return canvas, canvas.evaluate(NODES)


class SlowServer:
    """Holds back what the server says to a page, as a slow query or a busy machine would."""

    def __init__(self, page):
        self.page, self.held = page, None
        page.route_web_socket(re.compile("stream"), self.connect)

    def connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(self.pass_on)

    def pass_on(self, message):
        if self.held is None:
            self.socket.send(message)
        else:
            self.held.append(message)

    @contextmanager
    def holding(self):
        self.held = []
        yield
        while self.held:
            self.socket.send(self.held.pop(0))
        self.held = None

    def wait_for(self, words):
        """Wait until the server has said this, though the page has not heard it."""

        def is_said():
            self.page.evaluate("0")  # Playwright passes messages on only while it is called
            return any(words.encode() in message for message in self.held)

        wait_until(is_said, PATIENCE / 1000)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.path()


def editor_of(page):
    editor = page.frame_locator(".st-key-editor iframe").locator("#REACT_ACE_EDITOR")
    expect(editor.locator(".ace_keyword").first).to_be_visible()
    return editor
