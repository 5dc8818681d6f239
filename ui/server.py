"""The web server: the dashboard and /sparql on one port, behind one guard."""

import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
import uvicorn
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ..graph import CommitkgError
from .dashboard.site import Site
from .endpoint import routes
from .streamlit_settings import apply_settings, check_settings

__all__ = ["Guard", "listen", "serve"]

# The browser loads nothing from another server, and no other site may frame a page.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"


def listen(host: str, port: int) -> socket.socket:
    """Claim the port, so that a clash shows before any long work."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise CommitkgError(
            f"Cannot listen on port {port} of {host}: {str(error.strerror).split(' (')[0]}. "
            "Choose another with --port (0 takes any free one), or check --host."
        ) from None


def serve(graph: Path, listener: socket.socket, *, host: str, browser: bool = False) -> None:
    """Answer on `listener` until interrupted."""
    apply_settings()
    bound, port = listener.getsockname()[:2]
    address = ip_address(bound)
    site = Site(graph.absolute(), local=address.is_loopback)

    def page() -> None:
        from .dashboard.app import draw  # components register only if imported during a page's run

        draw(site)

    guard = Middleware(Guard, host=host, local=site.local)
    app = st.App(page, routes=routes(site.graph), middleware=[guard], on_script_error=_apologise)
    name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{port}"
    check_settings()  # in case making the app read them again
    site.warm()
    print(f"Dashboard: {url}\nSPARQL:    {url}/sparql\nCtrl+C stops it.", file=sys.stderr)
    if not site.local:
        print(f"Anyone who can reach {host} can read this graph.", file=sys.stderr)
    # With no display, webbrowser would start a text browser in this terminal.
    if browser and (sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    settings = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(settings).run([listener])


def _apologise(_: Exception) -> bool:
    st.error("This page failed through a fault in commitkg. The server's terminal has the details.")
    return True


class Guard:
    """Refuses what another web site could make a browser send: a foreign Host or Origin.

    Streamlit must never see a foreign Origin: it would look up this machine's public address.
    """

    def __init__(self, app: ASGIApp, *, host: str, local: bool) -> None:
        self.app, self.local = app, local
        self.names = {"localhost", host.lower(), *([] if local else [socket.gethostname().lower()])}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", _POLICY)
            await send(message)

        if scope["type"] == "lifespan" or self._is_ours(Headers(scope=scope)):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            refusal = "Foreign Host or Origin. Use the address that `commitkg ui` printed.\n"
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def _is_ours(self, headers: Headers) -> bool:
        host = headers.get("host", "")
        try:
            if "origin" in headers and urlsplit(headers["origin"]).netloc != host:
                return False
            name = urlsplit(f"//{host}").hostname or ""
            # Only a name can be rebound to this machine, so a shared server takes any number.
            return name in self.names or ip_address(name).is_loopback or not self.local
        except ValueError:
            return False
